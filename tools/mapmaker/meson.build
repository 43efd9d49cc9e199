mapmaker = executable(
  'silt-mapmaker',
  files('battlefield.c', 'ground.c', 'landscapes.c', 'main.c', 'mine.c', 'props.c', 'sheet.c', 'vignettes.c'),
  include_directories: tool_headers,
  dependencies: [silt_dep, common_dep, dependency('libpng')],
)

install_subdir('../../maps', install_dir: get_option('datadir') / 'silt')
