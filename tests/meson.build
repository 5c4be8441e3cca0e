gtest_main_dep = dependency('gtest', main: true, required: tests_option)
gmock_dep = dependency('gmock', required: tests_option)
if not (gtest_main_dep.found() and gmock_dep.found())
  subdir_done()
endif

if is_web  # the tests read and write this machine's files
  gtest_main_dep = declare_dependency(link_args: '-sNODERAWFS', dependencies: gtest_main_dep)
endif

# Only the tests and the examples have C sources.
add_languages('c', native: false)

test_support = static_library(
  'test-support',
  files('support/errors.cpp', 'support/failures.cpp'),
  dependencies: [tarn_dep, gtest_main_dep.partial_dependency(compile_args: true, includes: true)],
)

# tools/test joins the files of each test program (-Dunity=on), which halves its compile time. One
# that needs separate translation units says `override_options: ['unity=off']`.
test_dep = declare_dependency(
  compile_args: cpp.get_supported_arguments('-Wno-subobject-linkage'),  # joining sets it off
  link_with: test_support,
  include_directories: include_directories('.'),
  dependencies: [tarn_dep, gtest_main_dep, gmock_dep],
)

python = find_program('python3')
python_env = environment({'PYTHONDONTWRITEBYTECODE': '1'})
python_env.append('PYTHONPATH', meson.current_source_dir() / 'support')
python_env.append('PYTHONPATH', meson.project_source_root() / 'tools/lib')

subdir('compile_fail')
subdir('consumer')
subdir('docs')
subdir('gdb')
subdir('headers')
subdir('tools')

# One program per folder, in the order of include/tarn.
subdir('core')
subdir('storage')
subdir('state')
subdir('align')
subdir('query')
subdir('ledger')
subdir('relations')
subdir('finding')
subdir('lifecycle')
subdir('rollback')
subdir('schedule')
subdir('threads')
subdir('reflect')
subdir('changes')
subdir('c')

if has_exceptions
  subdir('io')
  subdir('export')
  subdir('explorer')
  subdir('fuzz')
  subdir('testing')
  subdir('faults')
endif
