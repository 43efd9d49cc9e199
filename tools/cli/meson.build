schedule_source = files('schedule.c')

silt_program = executable(
  'silt', 'bench.c', 'camera.c', 'chart.c', 'command.c', 'dump.c', 'events.c', 'input.c', 'main.c', 'progress.c',
  'report.c', 'results.c', 'run.c', 'scale.c', 'scaling.c', 'trace.c', 'validate.c', schedule_source,
  dependencies: [scene_dep, bench_dep, validate_dep], install: true, install_rpath: ':'.join(peer_folders),
)
