core_tests = executable(
  'core-tests',
  files('basics_test.cpp', 'copyable_test.cpp', 'equality_test.cpp', 'flat_array_test.cpp'),
  dependencies: test_dep,
)
test('core', core_tests, protocol: 'gtest')
