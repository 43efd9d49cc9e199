sources += files(
  'activity.c',
  'behavior.c',
  'level.c',
  'sand.c',
  'state.c',
  'tiles.c',
  'trace.c',
)
kernels += files(
  'fall.c',
  'flow.c',
  'planes.c',
  'react.c',
)
