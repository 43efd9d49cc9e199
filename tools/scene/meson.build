scene_dep = declare_dependency(
  link_with: static_library(
    'scene', 'actions.c', 'armies.c', 'bodies.c', 'cave.c', 'document.c', 'fields.c', 'joints.c', 'lakes.c', 'map.c',
    'materials.c', 'paint.c', 'particles.c', 'probes.c', 'scene.c',
    dependencies: [silt_dep, common_dep, dependency('yaml-0.1')],
  ),
  dependencies: [silt_dep, common_dep],
)
