gtest_main_dep = dependency('gtest', main: true, required: tests_option)
gmock_dep = dependency('gmock', required: tests_option)
if not (gtest_main_dep.found() and gmock_dep.found())
  subdir_done()
endif

test_support = static_library(
  'test-support',
  files('support/errors.cpp', 'support/failures.cpp'),
  dependencies: [tarn_dep, gtest_main_dep.partial_dependency(compile_args: true, includes: true)],
)

test_dep = declare_dependency(
  link_with: test_support,
  include_directories: include_directories('.'),
  dependencies: [tarn_dep, gtest_main_dep, gmock_dep],
)

python = find_program('python3')
python_env = {'PYTHONPATH': meson.project_source_root() / 'tools/lib'}

subdir('compile_fail')
subdir('docs')

# One program per folder, in the order of include/tarn.
