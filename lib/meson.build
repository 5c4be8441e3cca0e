tarn_include = include_directories('../include')
tarn_args = get_option('checks') ? ['-DTARN_CHECKS'] : []

tarn_lib = library(
  'tarn',
  files(
    'core/entity.cpp',
    'core/error.cpp',
    'core/memory.cpp',
    'core/type_key.cpp',
    'storage/intern_index.cpp',
    'storage/narrow_array.cpp',
    'storage/permutation.cpp',
    'storage/pool_id.cpp',
    'storage/pool_members.cpp',
    'storage/pool_split.cpp',
    'storage/pool_table.cpp',
    'storage/slab.cpp',
    'storage/sparse_int_set.cpp',
  ),
  include_directories: tarn_include,
  cpp_args: tarn_args,
  dependencies: boost_dep,
  override_options: ['unity=off'],
)

tarn_dep = declare_dependency(
  link_with: tarn_lib,
  include_directories: tarn_include,
  compile_args: tarn_args,
  dependencies: boost_dep,
)
meson.override_dependency('tarn', tarn_dep)
