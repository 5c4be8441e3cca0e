unicode_demo = executable(
  'tarn-unicode',
  'catalog.cpp',
  'filter.cpp',
  'main.cpp',
  'options.cpp',
  'report.cpp',
  'text.cpp',
  'ucd/database.cpp',
  'ucd/record.cpp',
  'ucd/text_file.cpp',
  'ucd/unicode_data.cpp',
  dependencies: console_dep,
)
