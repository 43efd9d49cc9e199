sources += files(
  'config.c',
  'step.c',
  'world.c',
)
