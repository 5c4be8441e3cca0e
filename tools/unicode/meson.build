unicode_demo = executable(
  'tarn-unicode',
  'catalog.cpp',
  'filter.cpp',
  'main.cpp',
  'options.cpp',
  'report.cpp',
  dependencies: ucd_dep,
)
