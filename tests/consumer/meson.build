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
