testing_tests = executable(
  'testing-tests',
  files('accepting_test.cpp', 'built_in_test.cpp', 'rejecting_test.cpp'),
  dependencies: [test_dep, conformance_dep],
)
test('testing', testing_tests, protocol: 'gtest', timeout: 300)
test(
  'summary',
  python,
  args: [files('summary_test.py'), testing_tests],
  env: python_env,
  protocol: 'tap',
  suite: 'project',
)
