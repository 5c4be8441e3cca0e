project(
  'tarn',
  'cpp',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'warning_level=3', 'default_library=static'],
)

cpp = meson.get_compiler('cpp')
boost_dep = dependency('boost', version: '>=1.81')

subdir('lib')

tests_option = get_option('tests').disable_auto_if(meson.is_subproject())
benchmarks_option = get_option('benchmarks').disable_auto_if(meson.is_subproject())
tools_option = get_option('tools').disable_auto_if(meson.is_subproject())

if tools_option.allowed()
  subdir('tools/console')
  subdir('tools/command')
  subdir('tools/tower_defence')
  subdir('tools/unicode')
endif

if tests_option.allowed()
  subdir('tests')
  if gtest_main_dep.found()
    subdir('docs/examples')
  endif
endif

if benchmarks_option.allowed()
  subdir('bench')
endif
