benchmark_dep = dependency('benchmark', required: benchmarks_option)
# The harness sets the allocator's thresholds and reads its counts, which takes glibc.
has_mallinfo2 = cpp.has_header_symbol('malloc.h', 'mallinfo2', required: benchmarks_option)
if not (benchmark_dep.found() and has_mallinfo2)
  subdir_done()
endif
entt_dep = dependency('entt', version: '>=3.16', method: 'pkg-config', required: false)

# Each library's workloads stay in small files: in a large one g++ stops inlining.
bench_sources = files(
  'harness/heap.cpp',
  'harness/json.cpp',
  'harness/markdown.cpp',
  'harness/measure.cpp',
  'harness/options.cpp',
  'harness/row.cpp',
  'harness/sweep.cpp',
  'harness/workload.cpp',
  'main.cpp',
  'rows.cpp',
  'sides/compile.cpp',
  'sides/floor/arrays.cpp',
  'sides/floor/batches.cpp',
  'sides/floor/living.cpp',
  'sides/floor/living_shapes.cpp',
  'sides/floor/look_ups.cpp',
  'sides/floor/palette.cpp',
  'sides/tarn/access.cpp',
  'sides/tarn/batches.cpp',
  'sides/tarn/bytes.cpp',
  'sides/tarn/create.cpp',
  'sides/tarn/defence.cpp',
  'sides/tarn/destroy.cpp',
  'sides/tarn/explorer.cpp',
  'sides/tarn/footprint.cpp',
  'sides/tarn/frames.cpp',
  'sides/tarn/intern.cpp',
  'sides/tarn/listen.cpp',
  'sides/tarn/living.cpp',
  'sides/tarn/living_shapes.cpp',
  'sides/tarn/look_ups.cpp',
  'sides/tarn/order.cpp',
  'sides/tarn/patches.cpp',
  'sides/tarn/pools.cpp',
  'sides/tarn/prefabs.cpp',
  'sides/tarn/queries.cpp',
  'sides/tarn/saves.cpp',
  'sides/tarn/scaling.cpp',
  'sides/tarn/spreadsheet.cpp',
  'sides/tarn/sweep.cpp',
  'sides/tarn/trees.cpp',
  'sides/tarn/unaligned.cpp',
  'sides/tarn/unicode.cpp',
)
entt_include = ''
if entt_dep.found()
  entt_include = entt_dep.get_variable(pkgconfig: 'includedir')
  bench_sources += files(
    'sides/entt/access.cpp',
    'sides/entt/bytes.cpp',
    'sides/entt/create.cpp',
    'sides/entt/defence.cpp',
    'sides/entt/destroy.cpp',
    'sides/entt/groups.cpp',
    'sides/entt/intern.cpp',
    'sides/entt/listen.cpp',
    'sides/entt/living.cpp',
    'sides/entt/living_shapes.cpp',
    'sides/entt/pools.cpp',
    'sides/entt/spreadsheet.cpp',
    'sides/entt/trees.cpp',
    'sides/entt/unicode.cpp',
    'sides/entt/views.cpp',
  )
endif

# The compile-time row runs the compiler itself, not a cache in front of it.
compiler = []
foreach word : cpp.cmd_array()
  if not word.endswith('ccache')
    compiler += '"@0@"'.format(word)
  endif
endforeach
compiler += ['-std=c++20 -O2 -DNDEBUG -c -o /dev/null']
compiler += ['${BOOST_ROOT:+"-I$BOOST_ROOT" "-I$BOOST_ROOT/include"}']
compile = ' '.join(compiler) + ' "-I@0@" "@1@"'
here = meson.current_source_dir()

configure_file(
  input: 'config.hpp.in',
  output: 'config.hpp',
  configuration: {
    'build': '@0@ @1@ -O@2@'.format(cpp.get_id(), cpp.version(), get_option('optimization')),
    'peer': entt_dep.found() ? 'EnTT ' + entt_dep.version() : 'no EnTT',
    'has_entt': entt_dep.found() ? 'true' : 'false',
    'compile_tarn': compile.format(meson.project_source_root() / 'include', here / 'compile/tarn.cpp'),
    'compile_entt': compile.format(entt_include, here / 'compile/entt.cpp'),
  },
)

executable(
  'tarn-bench',
  bench_sources,
  cpp_args: '-DNDEBUG',
  dependencies: [tarn_dep, tarn_explorer_dep, ucd_dep, benchmark_dep, entt_dep.as_system()],
  override_options: ['unity=off'],
  build_by_default: benchmarks_option.enabled(),
)
