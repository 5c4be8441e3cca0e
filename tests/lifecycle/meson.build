lifecycle_tests = executable(
  'lifecycle-tests',
  files(
    'death_test.cpp',
    'hook_order_test.cpp',
    'ledger_rules_test.cpp',
    'log_test.cpp',
    'lone_listener_test.cpp',
    'passive_test.cpp',
    'reentrancy_test.cpp',
    'timers_test.cpp',
    'tracker_test.cpp',
  ),
  has_exceptions ? files('model_test.cpp') : [],
  dependencies: test_dep,
)
test('lifecycle', lifecycle_tests, protocol: 'gtest', timeout: 120)
