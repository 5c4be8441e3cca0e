project(
  'consumer',
  'cpp',
  'c',
  default_options: ['cpp_std=c++20', 'c_std=c11', 'warning_level=3', 'werror=true'],
)

executable('game', 'game.cpp', dependencies: dependency('tarn'))

if get_option('everything')
  executable('game_in_c', 'game_in_c.c', dependencies: dependency('tarn'), link_language: 'cpp')
  executable('saves', 'saves.cpp', dependencies: dependency('tarn-io'))
  executable('explore', 'explore.cpp', dependencies: dependency('tarn-explorer'))
  executable(
    'storage_test',
    'storage_test.cpp',
    dependencies: [dependency('tarn-conformance'), dependency('gtest', main: true)],
  )
endif
