test(
  'scripts',
  python,
  args: [files('scripts_test.py'), meson.project_source_root()],
  env: python_env,
  protocol: 'tap',
  suite: 'project',
  timeout: 300,
)

if tools_option.allowed()
  test(
    'command_anywhere',
    python,
    args: [files('anywhere_test.py'), tarn_command, files('../io/files/version2.tarn')],
    env: python_env,
    protocol: 'tap',
    suite: 'tools',
    timeout: 300,
  )
endif

# These start their programs without an emulator.
if tools_option.allowed() and not meson.is_cross_build()
  test(
    'command',
    python,
    args: [files('command_test.py'), tarn_command, files('../io/files/version1.json')],
    env: python_env,
    protocol: 'tap',
    suite: 'tools',
    timeout: 300,
  )
  command_env = python_env
  command_env.set('TARN_PARQUET', parquet_dep.found().to_string())
  test(
    'command_export',
    python,
    args: [files('export_test.py'), tarn_command, files('../io/files/version1.json')],
    env: command_env,
    protocol: 'tap',
    suite: 'tools',
    timeout: 300,
  )
  test(
    'tower_defence',
    python,
    args: [files('tower_defence_test.py'), tower_defence],
    env: python_env,
    protocol: 'tap',
    suite: 'tools',
    timeout: 300,
  )
  test(
    'unicode_demo',
    python,
    args: [files('unicode_demo_test.py'), unicode_demo],
    env: python_env,
    protocol: 'tap',
    suite: 'tools',
    timeout: 300,
  )
endif
