# The programs that README.md and docs/ quote. Each is built with `assert` on, and run as a test.

# NAME.cpp has its own main.
examples = [
  'keys',
  'ledger',
  'lifecycle',
  'pooled_components',
  'queries',
  'readme',
  'reflection',
  'relations',
  'rollback',
  'storages',
  'systems',
]

# The same, with `tarn-io`.
io_examples = [
  'changes',
  'export',
  'old_saves',
  'recipes',
  'saves',
  'tutorial',
]

# The same, with `tarn-explorer`.
explorer_examples = [
  'explorer',
]

# NAME.cpp runs the conformance suite, and gets GoogleTest's main.
conformance_examples = [
  'custom_storages',
]

foreach name : examples + io_examples + explorer_examples + conformance_examples
  example_deps = [name in io_examples ? tarn_io_dep : tarn_dep]
  if name in explorer_examples
    example_deps += tarn_explorer_dep
  elif name in conformance_examples
    example_deps += [dependency('tarn-conformance'), gtest_main_dep]
  endif
  example = executable(name, name + '.cpp', cpp_args: '-UNDEBUG', dependencies: example_deps)
  test('example_' + name, example, suite: 'examples', timeout: 300)
endforeach

c_example = executable(
  'c_api',
  'c_api.c',
  c_args: '-UNDEBUG',
  dependencies: tarn_dep,
  override_options: ['c_std=c11'],
)
test('example_c_api', c_example, suite: 'examples')
