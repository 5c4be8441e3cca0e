# `tarn-conformance` exists wherever GoogleTest does, and is built only for a target that uses it.
gtest_dep = dependency('gtest', required: false)
if not gtest_dep.found()
  subdir_done()
endif

conformance_lib = static_library(
  'tarn-conformance',
  files(
    'derived_rules.cpp',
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
  build_by_default: false,
)

conformance_dep = declare_dependency(
  # g++ remarks on an ABI change of 2011 wherever an over-aligned value is passed.
  compile_args: cpp.get_supported_arguments('-Wno-psabi'),
  link_with: conformance_lib,
  dependencies: [tarn_dep, gtest_dep],
)
meson.override_dependency('tarn-conformance', conformance_dep)
