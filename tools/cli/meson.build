silt_program = executable(
  'silt', 'camera.c', 'command.c', 'dump.c', 'main.c', 'progress.c', 'report.c', 'run.c', 'trace.c',
  dependencies: [scene_dep], install: true,
)
