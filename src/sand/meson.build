sources += files(
  'behavior.c',
  'level.c',
  'step.c',
  'tiles.c',
  'trace.c',
)
kernels += files(
  'fall.c',
  'flow.c',
  'planes.c',
  'react.c',
)
