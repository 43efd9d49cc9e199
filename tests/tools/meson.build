test_sources += schedule_source + files(
  'measure_test.c', 'scene_cave_test.c', 'scene_fixture.c', 'scene_game_test.c',
  'scene_input_test.c', 'scene_particles_test.c', 'scene_test.c', 'scratch.c',
)
test_dependencies += [
  bench_dep, scene_dep, declare_dependency(compile_args: '-DLOCALE_FOLDER="@0@"'.format(meson.current_build_dir())),
]

if is_windows
  subdir_done()
endif

test_sources += files('output_test.c')

# It warns of the categories that are left out. If it makes no locale, the test that needs one is skipped.
localedef = find_program('localedef', required: false)
if localedef.found()
  run_command(localedef, '--force', '-i', files('comma.locale'), meson.current_build_dir() / 'comma', check: false)
endif

test('command line', find_program('command_test.sh'), args: silt_program, timeout: 300)
