parquet_dep = dependency(
  'parquet',
  method: 'pkg-config',
  include_type: 'system',
  required: get_option('parquet'),
)
summary({'tarn export to Parquet (Arrow C++)': parquet_dep.found()}, bool_yn: true)

# A library of its own, so that the other headers of Arrow's prefix reach no other file.
parquet_lib = static_library(
  'command-parquet',
  'parquet.cpp',
  cpp_args: parquet_dep.found() ? ['-DTARN_WITH_PARQUET'] : [],
  dependencies: [tarn_io_dep, parquet_dep],
  build_by_default: false,
)

command_rpaths = get_option('default_library') == 'static' ? [] : [installed_libdir]
command_link_args = []
if parquet_dep.found()
  command_rpaths += parquet_dep.get_variable(pkgconfig: 'libdir')
  # conda-forge's Arrow needs the newer libstdc++ that lies beside it, which GNU ld does not look at.
  command_link_args += cpp.get_supported_link_arguments('-Wl,--allow-shlib-undefined')
endif

tarn_command = executable(
  'tarn',
  'diff.cpp',
  'export.cpp',
  'files.cpp',
  'main.cpp',
  'matches.cpp',
  'pools.cpp',
  'print.cpp',
  'progress.cpp',
  'query.cpp',
  'rewrite.cpp',
  'serve.cpp',
  'served_file.cpp',
  'stats.cpp',
  'platform.cpp',  # last, so that in a unity build no file follows windows.h
  is_windows ? import('windows').compile_resources('utf8.rc', depend_files: 'utf8.manifest') : [],
  cpp_args: '-DTARN_COMMAND_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [console_dep, tarn_explorer_dep],
  link_with: parquet_lib,
  link_args: command_link_args,
  install: installs,
  install_rpath: ':'.join(command_rpaths),
)
