io_option = get_option('io').require(has_exceptions, error_message: 'tarn-io needs exceptions')
boost_json_dep = dependency('boost', version: '>=1.81', modules: ['json'], required: false)
# Newer versions of Meson take a module whose library is missing to need none.
json_probe = '''
  #include <boost/json/error.hpp>
  int main() { return make_error_code(boost::json::error::syntax).value(); }
'''
has_json = (
  boost_json_dep.found() and cpp.links(json_probe, dependencies: boost_json_dep, name: 'Boost.JSON')
)
json_option = get_option('build_boost_json').disable_auto_if(has_json or not meson.is_cross_build())
builds_json = json_option.allowed()
io_option = io_option.require(
  has_json or builds_json,
  error_message: 'tarn-io needs the Boost.JSON library, or -Dbuild_boost_json=enabled',
)
if not io_option.allowed()
  tarn_io_dep = disabler()
  subdir_done()
endif

# An object of its own, which a program that has Boost.JSON already does not draw on.
json_objects = []
if builds_json
  boost_json_dep = declare_dependency(compile_args: '-DBOOST_ALL_NO_LIB', dependencies: boost_dep)
  json_objects = static_library(
    'boost-json',
    'boost_json.cpp',
    dependencies: boost_json_dep,
    build_by_default: false,
  )
endif

tarn_io_lib = library(
  'tarn-io',
  files(
    'arrival.cpp',
    'calls.cpp',
    'catalog.cpp',
    'checksum.cpp',
    'comments.cpp',
    'contents.cpp',
    'conversion.cpp',
    'files.cpp',
    'install.cpp',
    'json_document.cpp',
    'json_names.cpp',
    'json_parser.cpp',
    'json_scalars.cpp',
    'json_schema.cpp',
    'json_values.cpp',
    'json_writer.cpp',
    'load.cpp',
    'merge.cpp',
    'outgoing.cpp',
    'packed_values.cpp',
    'patch_format.cpp',
    'prefab_file.cpp',
    'read_binary.cpp',
    'read_head.cpp',
    'read_json.cpp',
    'read_patch.cpp',
    'reading.cpp',
    'rehearsal.cpp',
    'shapes.cpp',
    'struct_reader.cpp',
    'text.cpp',
    'typed_names.cpp',
    'unpacker.cpp',
    'value_reader.cpp',
    'write_binary.cpp',
    'write_json.cpp',
    'write_patch.cpp',
  ),
  export_sources,
  files('platform.cpp'),  # last, so that in a unity build no file follows windows.h
  cpp_args: exact_floats,
  link_whole: json_objects,
  dependencies: [tarn_dep, boost_json_dep],
  kwargs: library_settings,
)

tarn_io_dep = declare_dependency(link_with: tarn_io_lib, dependencies: [tarn_dep, boost_json_dep])
meson.override_dependency('tarn-io', tarn_io_dep)
