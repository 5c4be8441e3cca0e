# The reader of the database, which the benchmarks use too.
ucd_dep = declare_dependency(
  link_with: static_library(
    'ucd',
    files('../text.cpp', 'database.cpp', 'record.cpp', 'text_file.cpp', 'unicode_data.cpp'),
    include_directories: '..',
    dependencies: console_dep,
    build_by_default: false,
  ),
  include_directories: '..',
  dependencies: console_dep,
)
