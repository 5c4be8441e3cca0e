state_tests = executable('state-tests', files('parts_test.cpp'), dependencies: test_dep)
test('state', state_tests, protocol: 'gtest', timeout: 120)
