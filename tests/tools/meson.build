test(
  'scripts',
  python,
  args: [files('scripts_test.py'), meson.project_source_root()],
  env: python_env,
  protocol: 'tap',
  suite: 'project',
  timeout: 300,
)
