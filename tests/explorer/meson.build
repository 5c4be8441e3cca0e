explorer_tests = executable(
  'explorer-tests',
  files('expression_test.cpp', 'explorer_test.cpp'),
  dependencies: [test_dep, tarn_explorer_dep],
)
test('explorer', explorer_tests, protocol: 'gtest', timeout: 300)

explorer_host = executable('explorer-host', 'host.cpp', dependencies: tarn_explorer_dep)

# The page is the same in every build, so it is in the suite that the sanitizers leave out.
foreach name, suite : {'routes': 'tools', 'page': 'project'}
  test(
    'explorer_' + name,
    python,
    args: [files(name + '_test.py'), explorer_host],
    env: python_env,
    protocol: 'tap',
    suite: suite,
    timeout: 300,
  )
endforeach
