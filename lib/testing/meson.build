conformance_option = get_option('conformance').require(
  has_exceptions,
  error_message: 'tarn-conformance needs exceptions',
)
gtest_dep = dependency('gtest', required: conformance_option)
if not gtest_dep.found()
  conformance_dep = disabler()
  subdir_done()
endif

# Always static: a shared one would hold a second copy of a static GoogleTest.
conformance_lib = static_library(
  'tarn-conformance',
  files(
    'derived_rules.cpp',
    'layout_rules.cpp',
    'ledger_rules.cpp',
    'lifetime_rules.cpp',
    'order_rules.cpp',
    'reference_rules.cpp',
    'registration.cpp',
    'row_rules.cpp',
    'rules.cpp',
    'scale_rules.cpp',
    'trial.cpp',
  ),
  dependencies: [tarn_dep, gtest_dep],
  install: installs,
  build_by_default: installs,
)

conformance_dep = declare_dependency(
  # g++ remarks on an ABI change of 2011 wherever an over-aligned value is passed.
  compile_args: cpp.get_supported_arguments('-Wno-psabi'),
  link_with: conformance_lib,
  dependencies: [tarn_dep, gtest_dep],
)
meson.override_dependency('tarn-conformance', conformance_dep)
