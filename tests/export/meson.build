export_tests = executable(
  'export-tests',
  files('columns_test.cpp', 'stream_test.cpp'),
  link_with: io_sample,
  dependencies: [test_dep, tarn_io_dep],
)
test('export', export_tests, protocol: 'gtest', timeout: 300)

if tools_option.allowed()
  # tools/install-arrow puts the readers there. Without them each test is skipped.
  readers_python = find_program(
    meson.project_source_root() / 'build/arrow/bin/python',
    'python3',
  )
  stream_module = shared_module(
    'export-stream',
    'stream_module.cpp',
    dependencies: tarn_io_dep,
    build_by_default: false,
  )
  test(
    'export_readers',
    readers_python,
    args: [
      files('readers_test.py'),
      tarn_command,
      unicode_demo,
      stream_module,
      files('../io/files/version2.tarn'),
      parquet_dep.found() ? 'parquet' : 'no-parquet',
    ],
    env: python_env,
    protocol: 'tap',
    suite: 'project',
    timeout: 300,
  )
endif
