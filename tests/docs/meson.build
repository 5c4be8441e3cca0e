test(
  'docs',
  python,
  args: [files('check_docs.py'), meson.project_source_root()],
  env: python_env,
  protocol: 'tap',
  suite: 'project',
)
