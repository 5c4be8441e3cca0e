# NAME.cpp holds misuses that must each get one compile error. run_cases.py gives their form.
compile_fail_files = [
  'ledger',
  'query',
  'reflect',
  'schedule',
  'storage',
]

foreach name : compile_fail_files
  source = files(name + '.cpp')
  # Never built: it puts the file's flags in compile_commands.json.
  static_library(
    'compile_fail_' + name,
    source,
    dependencies: tarn_dep,
    build_by_default: false,
    override_options: ['unity=off'],
  )
  test(
    'compile_fail_' + name,
    python,
    args: [files('run_cases.py'), meson.global_build_root(), source],
    env: python_env,
    protocol: 'tap',
    suite: 'compile_fail',
    timeout: 600,
  )
endforeach
