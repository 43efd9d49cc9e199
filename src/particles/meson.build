sources += files(
  'particles.c',
)
