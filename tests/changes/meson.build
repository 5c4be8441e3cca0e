changes_tests = executable(
  'changes-tests',
  files('apply_test.cpp', 'awkward_test.cpp', 'diff_test.cpp', 'hash_test.cpp', 'history_test.cpp'),
  dependencies: test_dep,
)
test('changes', changes_tests, protocol: 'gtest', timeout: 120)
