# What `meson install` adds to the libraries: headers, gdb's printers, pkg-config files and a CMake
# package.

install_subdir('../include/tarn', install_dir: get_option('includedir'))
install_data(
  '../tools/gdb/tarn_layout.py',
  '../tools/gdb/tarn_printers.py',
  install_dir: get_option('datadir') / 'tarn/gdb',
)

pkgconfig = import('pkgconfig')
pkgconfig.generate(
  tarn_lib,
  description: 'Entity-component data library',
  libraries: boost_dep,
  extra_cflags: tarn_args,
)

components = []
if tarn_io_dep.found()
  components += 'io'
  pkgconfig.generate(tarn_io_lib, description: 'Saves and prefab files for tarn', requires: tarn_lib)
endif
if tarn_explorer_dep.found()
  components += 'explorer'
  pkgconfig.generate(
    tarn_explorer_lib,
    description: 'REST server and web page for tarn',
    requires: tarn_io_lib,
  )
endif
if conformance_dep.found()
  components += 'conformance'
  pkgconfig.generate(
    conformance_lib,
    description: 'Test suite for custom tarn storages',
    requires: tarn_lib,
  )
endif

# Meson's cmake module would need CMake on the machine that builds tarn.
foreach name : ['tarnConfig.cmake', 'tarnConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'version': meson.project_version(),
      'libdir': installed_libdir,
      'includedir': get_option('prefix') / get_option('includedir'),
      'bindir': get_option('prefix') / get_option('bindir'),
      'soversion': library_settings['soversion'],
      'default_library': get_option('default_library'),
      'components': ' '.join(components),
      'compile_options': ' '.join(tarn_args),
      'links_json': 'io' in components and not builds_json ? 'TRUE' : 'FALSE',
      'socket_libraries': ' '.join(socket_libraries),
      'with_tbb': tbb_dep.found() ? 'TRUE' : 'FALSE',
    },
    install_dir: get_option('libdir') / 'cmake/tarn',
  )
endforeach
