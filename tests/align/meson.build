align_tests = executable(
  'align-tests',
  files('chunks_test.cpp', 'model_test.cpp', 'order_test.cpp'),
  cpp_args: tarn_io_dep.found() ? ['-DTARN_TEST_SAVES'] : [],
  dependencies: [test_dep, tarn_io_dep.found() ? tarn_io_dep : []],
)
test('align', align_tests, protocol: 'gtest', timeout: 300)
