test_sources += schedule_source + files(
  'measure_test.c', 'output_test.c', 'scene_cave_test.c', 'scene_fixture.c', 'scene_game_test.c',
  'scene_particles_test.c', 'scene_test.c', 'scratch.c',
)
test_dependencies += [bench_dep, scene_dep]

test('command line', find_program('command_test.sh'), args: silt_program, timeout: 300)
