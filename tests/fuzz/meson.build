# Built only by name, and only with clang. docs/contributing.md says how to run them.
if cpp.get_id() != 'clang'
  subdir_done()
endif

foreach format : ['binary', 'json', 'patch']
  executable(
    format + '-fuzzer',
    format + '_fuzzer.cpp',
    include_directories: include_directories('..'),
    link_args: '-fsanitize=fuzzer',
    link_with: io_sample,
    dependencies: tarn_io_dep,
    build_by_default: false,
  )
endforeach
