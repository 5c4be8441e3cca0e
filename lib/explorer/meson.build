socket_libraries = is_windows ? ['ws2_32', 'mswsock'] : []
socket_deps = []
foreach name : socket_libraries
  socket_deps += cpp.find_library(name)
endforeach

explorer_option = get_option('explorer').require(
  not is_disabler(tarn_io_dep),
  error_message: 'tarn-explorer needs tarn-io',
).require(not is_web, error_message: 'tarn-explorer needs sockets')
if not explorer_option.allowed()
  tarn_explorer_dep = disabler()
  subdir_done()
endif

# Each file of the page becomes a raw string literal, which must stay under 64 KiB.
page_files = ''
foreach name : [
  'changes.js',
  'dom.js',
  'editing.js',
  'editors.js',
  'entity_actions.js',
  'entity_tree.js',
  'handover.js',
  'header.js',
  'icon.svg',
  'index.html',
  'inspector.js',
  'line_breaks.js',
  'link_dialog.js',
  'links.js',
  'main.js',
  'model.js',
  'overview.js',
  'pools.js',
  'recovery.js',
  'refresh.js',
  'resources.js',
  'saving.js',
  'search.js',
  'server.js',
  'style.css',
  'token.js',
  'value_card.js',
]
  page_files += '{"' + name + '", R"tarn(' + import('fs').read('page' / name) + ')tarn"},\n'
endforeach
configure_file(
  input: 'page_files.inc.in',
  output: 'page_files.inc',
  configuration: {'files': page_files},
)

tarn_explorer_lib = library(
  'tarn-explorer',
  files(
    '../inspect/conditions.cpp',
    '../inspect/dependents.cpp',
    '../inspect/entity_json.cpp',
    '../inspect/expression.cpp',
    '../inspect/ids.cpp',
    '../inspect/json.cpp',
    '../inspect/names.cpp',
    '../inspect/stats.cpp',
    'call.cpp',
    'conversation.cpp',
    'edit_log.cpp',
    'edits.cpp',
    'entity_routes.cpp',
    'explorer.cpp',
    'guard.cpp',
    'ledger_routes.cpp',
    'link_routes.cpp',
    'message.cpp',
    'page.cpp',
    'pool_routes.cpp',
    'request_reader.cpp',
    'router.cpp',
    'session_routes.cpp',
    'target.cpp',
    'transport.cpp',  # last, so that in a unity build no file follows windows.h
  ),
  cpp_args: '-DTARN_EXPLORER_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [tarn_io_dep, dependency('threads'), socket_deps],
  kwargs: library_settings,
)

tarn_explorer_dep = declare_dependency(
  link_with: tarn_explorer_lib,
  dependencies: [tarn_io_dep, dependency('threads')],
)
meson.override_dependency('tarn-explorer', tarn_explorer_dep)
