# The same C file goes into a program without C++, and into one where C++ has its types too.
c_options = ['c_std=c11', 'unity=off']

c_tests = executable(
  'c-tests',
  files('api_test.c', 'c_half.c'),
  dependencies: tarn_dep,
  override_options: c_options,
)
if has_exceptions  # without them an error has no status: it aborts
  test('c', c_tests, protocol: 'tap', timeout: 600)
endif

mixed_tests = executable(
  'mixed-tests',
  files('c_half.c', 'mixed_test.cpp'),
  dependencies: test_dep,
  override_options: c_options,
)
test('mixed', mixed_tests, protocol: 'gtest', timeout: 600)
