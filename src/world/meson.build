sources += files(
  'body_api.c',
  'displace.c',
  'draw.c',
  'material_api.c',
  'step.c',
  'terrain_api.c',
  'world.c',
)
