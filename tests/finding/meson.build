finding_tests = executable(
  'finding-tests',
  files('copies_test.cpp', 'keys_test.cpp', 'link_terms_test.cpp', 'names_test.cpp'),
  dependencies: test_dep,
)
test('finding', finding_tests, protocol: 'gtest', timeout: 300)
