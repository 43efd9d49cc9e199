sources += files(
  'background.c',
  'bodies.c',
  'draw.c',
  'fields.c',
  'flashes.c',
  'glow.c',
  'joints.c',
  'light.c',
  'noise.c',
  'particle_bins.c',
  'particles.c',
  'shapes.c',
  'sprites.c',
  'styles.c',
  'view.c',
  'water.c',
  'waterline.c',
)
kernels += files(
  'atmosphere.c',
  'survey.c',
  'terrain.c',
)
