scene_dep = declare_dependency(
  link_with: static_library(
    'scene',
    'actions.c', 'armies.c', 'blasts.c', 'bodies.c', 'body_actions.c', 'cave.c', 'document.c', 'drains.c',
    'emitters.c', 'fields.c', 'joints.c', 'lakes.c', 'load.c', 'map.c', 'materials.c', 'paint.c', 'particles.c',
    'probes.c', 'reactions.c', 'scene.c', 'world_actions.c',
    dependencies: [silt_dep, common_dep, dependency('yaml-0.1')],
  ),
  dependencies: [silt_dep, common_dep],
)
