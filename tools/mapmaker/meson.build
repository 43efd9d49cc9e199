mapmaker = executable(
  'silt-mapmaker',
  files(
    'battlefield.c', 'canvas.c', 'dam.c', 'export.c', 'forest.c', 'ground.c', 'harbor.c', 'hills.c',
    'hourglass.c', 'lighting.c', 'main.c', 'mine.c', 'pens.c', 'props.c',
  ),
  include_directories: tool_headers,
  dependencies: [silt_dep, common_dep, dependency('libpng')],
)

install_subdir('../../maps', install_dir: get_option('datadir') / 'silt')
