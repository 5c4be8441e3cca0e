# The library has no debug information here, so the program carries that of the classes it uses.
gdb_subject = executable(
  'gdb-subject',
  'subject.cpp',
  cpp_args: ['-g', '-O0'] + cpp.first_supported_argument(
    '-fstandalone-debug',
    '-femit-class-debug-always',
  ),
  dependencies: tarn_dep,
  build_by_default: false,
)
test(
  'gdb',
  python,
  args: [files('printers_test.py', '../../tools/gdb/tarn_printers.py'), gdb_subject],
  env: python_env,
  protocol: 'tap',
  suite: 'project',
  timeout: 300,
)
