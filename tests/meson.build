gtest_main_dep = dependency('gtest', main: true, required: tests_option)
gmock_dep = dependency('gmock', required: tests_option)
if not (gtest_main_dep.found() and gmock_dep.found())
  subdir_done()
endif

test_dep = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: [tarn_dep, gtest_main_dep, gmock_dep],
)

python = find_program('python3')
python_env = {'PYTHONPATH': meson.project_source_root() / 'tools/lib'}

subdir('compile_fail')
subdir('docs')

# One program per folder, in the order of include/tarn.
