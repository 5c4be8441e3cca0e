tower_defence = executable(
  'tarn-tower-defence',
  'display.cpp',
  'level.cpp',
  'main.cpp',
  'options.cpp',
  'session.cpp',
  'systems.cpp',
  dependencies: [command_line_dep, tarn_dep],
)
