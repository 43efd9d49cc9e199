schedule_source = files('min_times.c', 'schedule.c')

silt_program = executable(
  'silt',
  'bench.c', 'bench_results.c', 'bench_runner.c', 'block_list.c', 'camera.c', 'command.c', 'dam_break_chart.c',
  'dump.c', 'errors.c', 'events.c', 'input.c', 'main.c', 'options.c', 'progress.c', 'reactions.c', 'report.c',
  'run.c', 'scale.c', 'scaling.c', 'scaling_chart.c', 'trace.c', 'validate.c',
  schedule_source,
  c_args: maps_arguments,
  dependencies: [scene_dep, bench_dep, validate_dep], install: true, install_rpath: ':'.join(peer_folders),
)
