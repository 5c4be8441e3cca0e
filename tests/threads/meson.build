# CI also runs the suite `threads` under ThreadSanitizer, so nothing here may use oneTBB.
threads_tests = executable(
  'threads-tests',
  files('determinism_test.cpp', 'readers_test.cpp', 'sharing_test.cpp'),
  dependencies: [test_dep, dependency('threads')],
)
test('threads', threads_tests, protocol: 'gtest', suite: 'threads', timeout: 300)
