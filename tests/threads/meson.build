# CI also runs the suite `threads` under ThreadSanitizer. So nothing here may use oneTBB, or
# `test_dep`, whose `operator new` clashes with the sanitizer's.
threads_tests = executable(
  'threads-tests',
  files('../support/errors.cpp', 'determinism_test.cpp', 'readers_test.cpp', 'sharing_test.cpp'),
  include_directories: '..',
  cpp_args: cpp.get_supported_arguments('-Wno-subobject-linkage'),
  dependencies: [tarn_dep, gtest_main_dep, is_web ? [] : dependency('threads')],
)
test('threads', threads_tests, protocol: 'gtest', suite: 'threads', timeout: 300)
