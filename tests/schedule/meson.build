schedule_tests = executable(
  'schedule-tests',
  files('commands_test.cpp', 'executor_test.cpp', 'pacing_test.cpp', 'par_each_test.cpp', 'schedule_test.cpp'),
  cpp_args: cpp.get_supported_arguments('-Wno-psabi') + (tbb_dep.found() ? ['-DTARN_WITH_TBB'] : []),
  dependencies: [test_dep, tbb_dep],
)
test('schedule', schedule_tests, protocol: 'gtest', timeout: 120)
