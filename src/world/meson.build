sources += files(
  'active.c',
  'body_edit.c',
  'cast.c',
  'config.c',
  'free_place.c',
  'lifecycle.c',
  'motion.c',
  'state.c',
  'step.c',
  'world.c',
)
