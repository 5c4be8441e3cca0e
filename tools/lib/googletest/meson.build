# GoogleTest for another target, from the sources in Debian's googletest package. tools/ports builds it.
project('googletest', 'cpp', version: '1', default_options: ['cpp_std=c++20'])

gtest = '/usr/src/googletest/googletest'
gmock = '/usr/src/googletest/googlemock'
headers = ['-isystem' + gtest / 'include', '-isystem' + gmock / 'include']

# Each library, its source, and those that it needs.
foreach part : [
  ['gtest', gtest / 'src/gtest-all.cc', []],
  ['gtest_main', gtest / 'src/gtest_main.cc', ['gtest']],
  ['gmock', gmock / 'src/gmock-all.cc', ['gtest']],
]
  built = static_library(
    part[0],
    part[1],
    cpp_args: headers + ['-I' + gtest, '-I' + gmock],
    install: true,
  )
  import('pkgconfig').generate(built, requires: part[2], extra_cflags: headers)
endforeach
