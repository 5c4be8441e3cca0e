relations_tests = executable(
  'relations-tests',
  files('cleanup_test.cpp', 'cycles_test.cpp', 'inherited_test.cpp', 'links_test.cpp', 'model_test.cpp', 'prefabs_test.cpp'),
  dependencies: test_dep,
)
test('relations', relations_tests, protocol: 'gtest', timeout: 600)
