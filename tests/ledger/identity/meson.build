identity_plugin = shared_library(
  'identity-plugin',
  'plugin.cpp',
  gnu_symbol_visibility: 'inlineshidden',
  dependencies: tarn_dep,
)

passing_plugin = shared_module(
  'passing-plugin',
  'passing_plugin.cpp',
  gnu_symbol_visibility: 'inlineshidden',
  # g++ otherwise marks some symbols so that the library can never be unloaded.
  cpp_args: cpp.get_supported_arguments('-fno-gnu-unique'),
  dependencies: tarn_dep,
)

identity_tests = executable(
  'identity-tests',
  files('identity_test.cpp', 'neighbour.cpp', 'unloading_test.cpp'),
  link_with: identity_plugin,
  dependencies: test_dep,
  override_options: ['unity=off'],
)
test(
  'identity',
  identity_tests,
  protocol: 'gtest',
  env: {
    'TARN_PASSING_PLUGIN': passing_plugin.full_path(),
    # Each plugin has its own copy of a static tarn, so only copies that differ in size are faults.
    'ASAN_OPTIONS': 'detect_odr_violation=1',
  },
  depends: passing_plugin,
)
