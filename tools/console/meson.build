# What the Unicode demo and the `tarn` command share.
console_dep = declare_dependency(
  link_with: static_library(
    'console',
    'numbers.cpp',
    'serve.cpp',
    'table.cpp',
    dependencies: tarn_explorer_dep,
    build_by_default: false,
  ),
  include_directories: include_directories('..'),
  dependencies: tarn_explorer_dep,
)
