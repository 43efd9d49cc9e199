libpng = dependency('libpng')

manifest = is_windows ? import('windows').compile_resources('program.rc', depend_files: 'program.manifest') : []

common_dep = declare_dependency(
  link_with: static_library(
    'common',
    'army.c', 'cobbles.c', 'color.c', 'idle_world.c', 'lists.c', 'noise.c', 'output.c', 'picture.c', 'projectile_hits.c',
    'statistics.c', is_windows ? 'system_windows.c' : 'system_posix.c',
    include_directories: tool_headers, dependencies: [silt_dep, libpng, maths, stb], c_args: exact_floats,
  ),
  sources: manifest,
  compile_args: exact_floats,
  include_directories: tool_headers,
)
