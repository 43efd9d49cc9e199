test_sources += files('measure_test.c', 'output_test.c', 'scene_test.c', 'scratch.c') + schedule_source
test_dependencies += [bench_dep, scene_dep]

test('command line', find_program('command_test.sh'), args: silt_program, timeout: 300)
