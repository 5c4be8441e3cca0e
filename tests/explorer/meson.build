explorer_tests = executable(
  'explorer-tests',
  files('expression_test.cpp', 'explorer_test.cpp', 'http_test.cpp'),
  dependencies: [test_dep, tarn_explorer_dep, socket_deps],
)
test('explorer', explorer_tests, protocol: 'gtest', timeout: 300)

if meson.is_cross_build()  # the rest start a program themselves, and send it signals
  subdir_done()
endif

explorer_host = executable('explorer-host', 'host.cpp', dependencies: tarn_explorer_dep)

# Built only by name, and only with clang. docs/contributing.md says how to run it.
if cpp.get_id() == 'clang'
  executable(
    'http-fuzzer',
    'http_fuzzer.cpp',
    link_args: '-fsanitize=fuzzer',
    dependencies: tarn_explorer_dep,
    build_by_default: false,
  )
endif

# The page is the same in every build, so it is in the suite that the sanitizers leave out.
foreach name, suite : {'routes': 'tools', 'page': 'project', 'editor': 'project'}
  test(
    'explorer_' + name,
    python,
    args: [files(name + '_test.py'), explorer_host],
    env: python_env,
    protocol: 'tap',
    suite: suite,
    priority: 1,  # they are long, so they start early
    timeout: 300,
  )
endforeach
