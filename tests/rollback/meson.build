rollback_tests = executable(
  'rollback-tests',
  files('checkpoint_test.cpp', 'replay_test.cpp'),
  dependencies: test_dep,
)
test('rollback', rollback_tests, protocol: 'gtest', timeout: 120)
