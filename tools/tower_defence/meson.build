tower_defence = executable(
  'tarn-tower-defence',
  'display.cpp',
  'level.cpp',
  'main.cpp',
  'options.cpp',
  'session.cpp',
  'systems.cpp',
  dependencies: tarn_dep,
)
