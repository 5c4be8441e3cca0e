test(
  'headers',
  python,
  args: [files('headers_test.py'), meson.project_source_root(), meson.global_build_root()],
  env: python_env,
  protocol: 'tap',
  suite: 'project',
  priority: 1,
  timeout: 1200,
)
