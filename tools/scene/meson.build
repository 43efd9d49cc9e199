scene_dep = declare_dependency(
  link_with: static_library(
    'scene', 'actions.c', 'bodies.c', 'document.c', 'fields.c', 'map.c', 'materials.c', 'paint.c',
    'particles.c', 'scene.c',
    dependencies: [silt_dep, common_dep, dependency('yaml-0.1')],
  ),
  dependencies: [silt_dep, common_dep],
)
