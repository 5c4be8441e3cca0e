explorer_option = get_option('explorer').require(
  not is_disabler(tarn_io_dep),
  error_message: 'tarn-explorer needs tarn-io',
)
if not explorer_option.allowed()
  tarn_explorer_dep = disabler()
  tarn_explorer_parts_dep = disabler()
  subdir_done()
endif

# Each file of the page becomes a raw string literal, which must stay under 64 KiB.
page_files = ''
foreach name : [
  'api.js',
  'app.js',
  'card.js',
  'dom.js',
  'editors.js',
  'icon.svg',
  'index.html',
  'inspector.js',
  'overview.js',
  'pools.js',
  'resources.js',
  'style.css',
  'tree.js',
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
    'call.cpp',
    'conditions.cpp',
    'edits.cpp',
    'entity_json.cpp',
    'entity_routes.cpp',
    'explorer.cpp',
    'expression.cpp',
    'guard.cpp',
    'json.cpp',
    'ledger_routes.cpp',
    'message.cpp',
    'names.cpp',
    'page.cpp',
    'pool_routes.cpp',
    'router.cpp',
    'stats.cpp',
    'target.cpp',
    'transport.cpp',
  ),
  cpp_args: '-DTARN_EXPLORER_VERSION="@0@"'.format(meson.project_version()),
  include_directories: include_directories('..'),
  dependencies: [tarn_io_dep, dependency('threads')],
  kwargs: library_settings,
)

tarn_explorer_dep = declare_dependency(
  link_with: tarn_explorer_lib,
  dependencies: [tarn_io_dep, dependency('threads')],
)
meson.override_dependency('tarn-explorer', tarn_explorer_dep)

# For the `tarn` command and the tests, which also use the headers in this folder.
tarn_explorer_parts_dep = declare_dependency(
  include_directories: include_directories('..'),
  dependencies: tarn_explorer_dep,
)
