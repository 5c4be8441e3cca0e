reflect_tests = executable(
  'reflect-tests',
  files(
    'registry_test.cpp',
    'remapping_test.cpp',
    'types_test.cpp',
    'values_test.cpp',
  ),
  has_exceptions ? files('model_test.cpp') : [],
  dependencies: test_dep,
)
test('reflect', reflect_tests, protocol: 'gtest', timeout: 600)
