sdl = dependency('sdl2', version: '>=2.0.18', required: get_option('sandbox'), include_type: 'system')
if not sdl.found()
  subdir_done()
endif

sandbox_sources = files(
  'arguments.c', 'array.c', 'body_tools.c', 'buttons.c', 'camera.c', 'canvas.c', 'catalog.c', 'commands.c',
  'file_watcher.c', 'font.c', 'font_file.c', 'graph.c', 'history.c', 'input.c', 'keys.c', 'light.c', 'main.c',
  'notification.c', 'overlays.c', 'painter.c', 'panels.c', 'paths.c', 'picking.c', 'screenshot.c', 'sidebar.c', 'simulation.c',
  'status_bar.c', 'terrain_tools.c', 'toolbox.c', 'truetype.c', 'window.c', 'world_overlays.c',
)
sandbox_dep = declare_dependency(
  compile_args: maps_arguments,
  dependencies: [silt_dep, scene_dep, common_dep, sdl, stb],
)

# ../web makes a page of the same sources.
if not is_web
  sandbox = executable('silt-sandbox', sandbox_sources, 'worker.c', dependencies: sandbox_dep, install: true)
endif
