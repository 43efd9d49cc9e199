sdl = dependency('sdl2', version: '>=2.0.18', required: get_option('sandbox'), include_type: 'system')
if not sdl.found()
  subdir_done()
endif

maps_directory = get_option('datadir') / 'silt' / 'maps'

sandbox = executable(
  'silt-sandbox',
  files(
    'buttons.c', 'camera.c', 'canvas.c', 'catalog.c', 'commands.c', 'font.c', 'graph.c', 'hand.c', 'history.c',
    'ink.c', 'input.c', 'lamp.c', 'main.c', 'marks.c', 'notice.c', 'overlays.c', 'panels.c', 'sidebar.c',
    'stage.c', 'toys.c', 'truetype.c', 'watch.c', 'window.c', 'worker.c',
  ),
  c_args: [
    '-DMAPS_BESIDE_PROGRAM="@0@"'.format('..' / maps_directory),
    '-DMAPS_INSTALLED="@0@"'.format(get_option('prefix') / maps_directory),
    '-DMAPS_IN_SOURCE="@0@"'.format(meson.project_source_root() / 'maps'),
  ],
  include_directories: tool_headers,
  dependencies: [silt_dep, scene_dep, common_dep, sdl],
  install: true,
)
