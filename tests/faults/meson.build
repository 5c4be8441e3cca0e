faults_tests = executable(
  'faults-tests',
  files(
    'allocation_test.cpp',
    'cases_test.cpp',
    'cast.cpp',
    'corners_test.cpp',
    'footprint_test.cpp',
    'memory_resource_test.cpp',
    'model.cpp',
    'model_test.cpp',
    'moves.cpp',
    'replicas.cpp',
  ),
  dependencies: [test_dep, tarn_io_dep],
)
test('faults', faults_tests, protocol: 'gtest', priority: 1, timeout: 600)
