sources += files(
  'draw.c',
  'joints.c',
  'particles.c',
  'sprites.c',
)
