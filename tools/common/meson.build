libpng = dependency('libpng')

common_dep = declare_dependency(
  link_with: static_library(
    'common',
    'army.c', 'cobbles.c', 'color.c', 'idle_world.c', 'lists.c', 'noise.c', 'output.c', 'picture.c', 'projectile_hits.c',
    'statistics.c', 'system.c',
    include_directories: tool_headers, dependencies: [silt_dep, libpng, maths], c_args: exact_floats,
  ),
  compile_args: exact_floats,
  include_directories: tool_headers,
)
