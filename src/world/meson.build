sources += files(
  'step.c',
  'world.c',
)
