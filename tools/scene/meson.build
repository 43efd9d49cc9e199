scene_dep = declare_dependency(
  link_with: static_library(
    'scene',
    'actions.c', 'active_regions.c', 'aliases.c', 'armies.c', 'blasts.c', 'bodies.c', 'body_actions.c', 'builder.c', 'cave.c',
    'document.c', 'drains.c', 'emitters.c', 'fields.c', 'input_file.c', 'joints.c', 'json_reader.c', 'lakes.c',
    'load.c', 'map.c', 'materials.c', 'paint.c', 'painted_colors.c', 'particles.c', 'probes.c', 'reactions.c',
    'scene.c', 'source.c', 'world_actions.c', 'yaml_reader.c',
    dependencies: [silt_dep, common_dep, dependency('yaml-0.1')],
  ),
  dependencies: [silt_dep, common_dep],
)
