validate_dep = declare_dependency(
  link_with: static_library(
    'validate', 'experiments.c', include_directories: tool_headers, dependencies: [silt_dep, maths],
  ),
  include_directories: tool_headers,
)
