project('consumer', 'cpp', default_options: ['cpp_std=c++20'])

executable('game', 'game.cpp', dependencies: dependency('tarn'))

executable(
  'storage_test',
  'storage_test.cpp',
  dependencies: [dependency('tarn-conformance'), dependency('gtest', main: true)],
)
