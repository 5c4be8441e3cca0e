storage_tests = executable(
  'storage-tests',
  files(
    'all_storages_test.cpp',
    'plain_storages_test.cpp',
    'pooled_model_test.cpp',
    'pooled_test.cpp',
    'set_layouts_test.cpp',
    'sparse_int_set_test.cpp',
  ),
  dependencies: test_dep,
)
test('storage', storage_tests, protocol: 'gtest', timeout: 120)
