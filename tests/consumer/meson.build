# Never built: it tells the linter how C is compiled.
static_library(
  'consumer_in_c',
  'project/game_in_c.c',
  dependencies: tarn_dep,
  build_by_default: false,
  override_options: ['c_std=c11'],
)

test(
  'consumer',
  python,
  args: [files('consumer_test.py'), meson.project_source_root(), cpp.cmd_array()],
  env: python_env,
  protocol: 'tap',
  suite: 'project',
  priority: 1,
  timeout: 3600,
)
