libpng = dependency('libpng')

common_dep = declare_dependency(
  link_with: static_library(
    'common', 'army.c', 'lists.c', 'output.c', 'picture.c', 'statistics.c', 'texture.c',
    include_directories: tool_headers, dependencies: [silt_dep, libpng, maths],
  ),
  include_directories: tool_headers,
)
