query_tests = executable(
  'query-tests',
  files('bodies_test.cpp', 'loops_test.cpp', 'model_test.cpp', 'order_test.cpp', 'pools_test.cpp', 'relation_terms_test.cpp'),
  dependencies: test_dep,
)
test('query', query_tests, protocol: 'gtest', timeout: 120)
