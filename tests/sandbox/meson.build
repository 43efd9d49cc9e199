maps = meson.project_source_root() / 'maps'

test('maps', files('maps.sh'), args: [mapmaker, silt_program, maps], timeout: 120)

if is_variable('sandbox')
  probe = executable('probe', 'probe.c', dependencies: [dependency('libpng'), dependency('zlib')])
  test('sandbox', files('sandbox.sh'), args: [sandbox, probe, maps], timeout: 240)
endif
