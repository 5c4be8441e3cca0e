ledger_tests = executable(
  'ledger-tests',
  files(
    'awkward_test.cpp',
    'deferral_test.cpp',
    'declared_types_test.cpp',
    'entities_test.cpp',
    'misuse_test.cpp',
    'read_back_test.cpp',
    'sequence_test.cpp',
    'storage_ref_test.cpp',
    'verbs_test.cpp',
  ),
  dependencies: test_dep,
)
test('ledger', ledger_tests, protocol: 'gtest', timeout: 120)

if not is_web  # which has no shared libraries
  subdir('identity')
endif
