# What the programs in tools/ and bench/ share. Without CLI11 they are all left out.
cli11_dep = dependency(
  'CLI11',
  version: '>=2.1',
  include_type: 'system',
  required: tools_option.enabled() or benchmarks_option.enabled(),
  disabler: true,
)
summary({'programs (CLI11)': not is_disabler(cli11_dep)}, bool_yn: true)

command_line_dep = declare_dependency(
  link_with: static_library(
    'command-line',
    'command_line.cpp',
    dependencies: cli11_dep,
    # It runs once, and optimising CLI11 takes longer than compiling it.
    override_options: ['optimization=0'],
    build_by_default: false,
  ),
  include_directories: include_directories('..'),
)

console_dep = declare_dependency(
  link_with: static_library(
    'console',
    'file_names.cpp',
    'numbers.cpp',
    'serve.cpp',
    'table.cpp',
    dependencies: tarn_explorer_dep,
    build_by_default: false,
  ),
  dependencies: [command_line_dep, tarn_explorer_dep],
)
