io_sample = static_library(
  'io-sample',
  'sample.cpp',
  include_directories: include_directories('..'),
  dependencies: tarn_io_dep,
)

io_tests = executable(
  'io-tests',
  files(
    'bad_input_test.cpp',
    'changed_types_test.cpp',
    'containers_test.cpp',
    'evolution_test.cpp',
    'files_test.cpp',
    'floats_test.cpp',
    'loading_test.cpp',
    'parts_test.cpp',
    'patches_test.cpp',
    'prefab_files_test.cpp',
    'replacing_test.cpp',
    'saves_test.cpp',
    'whole_test.cpp',
    'system_files_test.cpp',  # last, so that in a unity build no file follows windows.h
  ),
  cpp_args: '-DTARN_IO_FILES="@0@"'.format(meson.current_source_dir() / 'files'),
  link_with: io_sample,
  dependencies: [test_dep, tarn_io_dep],
)
test('io', io_tests, protocol: 'gtest', timeout: 300)

at_exit = executable(
  'at-exit',
  'at_exit.cpp',
  link_args: is_web ? ['-sEXIT_RUNTIME'] : [],  # or no destructor of a global runs
  dependencies: tarn_io_dep,
)
test('io_at_exit', at_exit)
