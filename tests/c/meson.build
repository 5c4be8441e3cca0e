# The same C file goes into a program without C++, and into one where C++ has its types too.
c_options = ['c_std=c11', 'unity=off']

c_half = static_library('c-half', 'c_half.c', dependencies: tarn_dep, override_options: c_options)

c_tests = executable(
  'c-tests',
  'api_test.c',
  link_with: c_half,
  dependencies: tarn_dep,
  override_options: c_options,
)
if has_exceptions  # without them an error has no status: it aborts
  test('c', c_tests, protocol: 'tap', timeout: 600)
endif

mixed_tests = executable(
  'mixed-tests',
  'mixed_test.cpp',
  link_with: c_half,
  dependencies: test_dep,
  override_options: c_options,
)
test('mixed', mixed_tests, protocol: 'gtest', timeout: 600)
