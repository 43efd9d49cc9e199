libpng = dependency('libpng')

common_dep = declare_dependency(
  link_with: static_library(
    'common', 'output.c', 'picture.c', 'statistics.c', include_directories: tool_headers, dependencies: libpng,
  ),
  include_directories: tool_headers,
)
