# These are part of tarn-io.
export_sources = files(
  'appender.cpp',
  'array.cpp',
  'arrow_stream.cpp',
  'batches.cpp',
  'column_types.cpp',
  'csv.cpp',
  'names.cpp',
  'to_arrow.cpp',
)
