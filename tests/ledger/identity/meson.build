identity_plugin = shared_library(
  'identity-plugin',
  'plugin.cpp',
  gnu_symbol_visibility: 'inlineshidden',
  dependencies: tarn_dep,
)

identity_tests = executable(
  'identity-tests',
  files('identity_test.cpp', 'neighbour.cpp'),
  link_with: identity_plugin,
  dependencies: test_dep,
  override_options: ['unity=off'],
)
test('identity', identity_tests, protocol: 'gtest')
