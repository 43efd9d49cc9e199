sources += files(
  'background.c',
  'bodies.c',
  'draw.c',
  'joints.c',
  'particle_bins.c',
  'particles.c',
  'shapes.c',
  'sprites.c',
  'terrain.c',
  'view.c',
  'waterline.c',
)
