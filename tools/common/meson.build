libpng = dependency('libpng')

common_dep = declare_dependency(
  link_with: static_library(
    'common', 'lists.c', 'output.c', 'picture.c', 'statistics.c',
    include_directories: tool_headers, dependencies: [silt_dep, libpng],
  ),
  include_directories: tool_headers,
)
