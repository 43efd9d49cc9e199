maps = meson.project_source_root() / 'maps'

test('maps', files('maps.sh'), args: [mapmaker, silt_program, maps], timeout: 120)

if is_variable('sandbox')
  png_inspect = executable('png_inspect', 'png_inspect.c', dependencies: [dependency('libpng'), dependency('zlib')])
  test('sandbox', files('sandbox.sh'), args: [sandbox, png_inspect, maps], timeout: 240)
endif
