sources += files(
  'body_api.c',
  'checkpoint.c',
  'displace.c',
  'draw.c',
  'hash.c',
  'material_api.c',
  'memory.c',
  'sprites.c',
  'step.c',
  'terrain_api.c',
  'world.c',
)
