io_option = get_option('io').require(has_exceptions, error_message: 'tarn-io needs exceptions')
boost_json_dep = dependency('boost', version: '>=1.81', modules: ['json'], required: io_option)
if not boost_json_dep.found()
  tarn_io_dep = disabler()
  subdir_done()
endif

tarn_io_lib = library(
  'tarn-io',
  files(
    'arrival.cpp',
    'calls.cpp',
    'catalog.cpp',
    'checksum.cpp',
    'contents.cpp',
    'files.cpp',
    'install.cpp',
    'json_document.cpp',
    'json_names.cpp',
    'json_parser.cpp',
    'json_scalars.cpp',
    'json_schema.cpp',
    'json_values.cpp',
    'json_writer.cpp',
    'outgoing.cpp',
    'packed_values.cpp',
    'prefab_file.cpp',
    'read_binary.cpp',
    'read_head.cpp',
    'read_json.cpp',
    'reading.cpp',
    'shapes.cpp',
    'text.cpp',
    'write_binary.cpp',
    'write_json.cpp',
  ),
  dependencies: [tarn_dep, boost_json_dep],
  kwargs: library_settings,
)

tarn_io_dep = declare_dependency(link_with: tarn_io_lib, dependencies: [tarn_dep, boost_json_dep])
meson.override_dependency('tarn-io', tarn_io_dep)
