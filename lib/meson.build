tarn_include = include_directories('../include')
tarn_args = get_option('checks') ? ['-DTARN_CHECKS'] : []

tbb_dep = dependency('tbb', version: '>=2021', required: get_option('tbb'))
# For dlopen and fesetenv, where the C library keeps them apart.
system_deps = [dependency('dl', required: false), cpp.find_library('m', required: false)]

# The headers inline much of the library, so only a patch release keeps the ABI.
version_parts = meson.project_version().split('.')
library_settings = {
  'version': meson.project_version(),
  'soversion': '@0@.@1@'.format(version_parts[0], version_parts[1]),
  'install': installs,
  'install_rpath': '$ORIGIN',
  'build_by_default': installs,  # otherwise it is built only for a target that uses it
}

tarn_lib = library(
  'tarn',
  files(
    'core/entity.cpp',
    'core/error.cpp',
    'core/executor.cpp',
    'core/flat_array.cpp',
    'core/memory.cpp',
    'core/modules.cpp',
    'core/type_key.cpp',
    'storage/id_span.cpp',
    'storage/intern_index.cpp',
    'storage/narrow_array.cpp',
    'storage/permutation.cpp',
    'storage/pool_id.cpp',
    'storage/pool_members.cpp',
    'storage/pool_split.cpp',
    'storage/pool_table.cpp',
    'storage/slab.cpp',
    'storage/sparse_int_set.cpp',
    'state/column.cpp',
    'state/command_buffer.cpp',
    'state/command_list.cpp',
    'state/command_queue.cpp',
    'state/entity_set.cpp',
    'state/entity_table.cpp',
    'state/free_slots.cpp',
    'state/hidden_rows.cpp',
    'state/link_chains.cpp',
    'state/link_table.cpp',
    'state/relation_column.cpp',
    'state/resources.cpp',
    'state/signal.cpp',
    'state/type_map.cpp',
    'state/type_masks.cpp',
    'state/type_registry.cpp',
    'state/value_ops.cpp',
    'state/world.cpp',
    'align/alignment.cpp',
    'align/block_table.cpp',
    'align/key_index.cpp',
    'align/kinds.cpp',
    'align/repair.cpp',
    'align/survey.cpp',
    'query/by_pool.cpp',
    'query/join.cpp',
    'query/matches.cpp',
    'query/parallel.cpp',
    'query/plan.cpp',
    'query/query_cache.cpp',
    'query/row_mask.cpp',
    'query/selection.cpp',
    'query/sorting.cpp',
    'ledger/cascade.cpp',
    'ledger/checkpoint.cpp',
    'ledger/commands.cpp',
    'ledger/creation.cpp',
    'ledger/enabling.cpp',
    'ledger/frame.cpp',
    'ledger/instantiate.cpp',
    'ledger/ledger.cpp',
    'ledger/links.cpp',
    'ledger/pooled_writes.cpp',
    'ledger/prefabs.cpp',
    'ledger/print.cpp',
    'ledger/registration.cpp',
    'ledger/removal.cpp',
    'ledger/tree_walk.cpp',
    'ledger/validate.cpp',
    'ledger/write_batch.cpp',
    'ledger/writes.cpp',
    'lifecycle/death.cpp',
    'lifecycle/log.cpp',
    'lifecycle/timers.cpp',
    'lifecycle/tracker.cpp',
    'schedule/access.cpp',
    'schedule/schedule.cpp',
    'schedule/stage.cpp',
    'reflect/arguments.cpp',
    'reflect/cells.cpp',
    'reflect/compare.cpp',
    'reflect/components.cpp',
    'reflect/layout.cpp',
    'reflect/pools.cpp',
    'reflect/query.cpp',
    'reflect/registry.cpp',
    'reflect/relations.cpp',
    'reflect/resources.cpp',
    'reflect/runtime_columns.cpp',
    'reflect/runtime_pools.cpp',
    'reflect/scalars.cpp',
    'reflect/schema.cpp',
    'reflect/text.cpp',
    'reflect/type.cpp',
    'reflect/value.cpp',
    'c/callbacks.cpp',
    'c/components.cpp',
    'c/ledger.cpp',
    'c/pools.cpp',
    'c/queries.cpp',
    'c/relations.cpp',
    'c/status.cpp',
    'c/types.cpp',
  ),
  include_directories: tarn_include,
  # When it optimises, g++ 12 sees an overread that is not there in small_vector's move.
  cpp_args: tarn_args + cpp.get_supported_arguments('-Wno-stringop-overread')
    + (tbb_dep.found() ? ['-DTARN_WITH_TBB'] : []),
  dependencies: [boost_dep, tbb_dep, system_deps],
  kwargs: library_settings,
)

tarn_dep = declare_dependency(
  link_with: tarn_lib,
  include_directories: tarn_include,
  compile_args: tarn_args,
  dependencies: boost_dep,
)
meson.override_dependency('tarn', tarn_dep)

subdir('io')
subdir('explorer')
subdir('testing')

summary(
  {
    'tarn-io (Boost.JSON)': tarn_io_dep.found(),
    'tarn-explorer': tarn_explorer_dep.found(),
    'tarn-conformance (GoogleTest)': conformance_dep.found(),
    'threads (oneTBB)': tbb_dep.found(),
    'exceptions': has_exceptions,
  },
  bool_yn: true,
)
