sources += files(
  'activity.c',
  'behavior.c',
  'freezing.c',
  'lakes/accounts.c',
  'lakes/labels.c',
  'lakes/lakes.c',
  'lakes/level.c',
  'lakes/mover.c',
  'lakes/survey.c',
  'sand.c',
  'state.c',
  'tiles.c',
  'wind.c',
)
kernels += files(
  'fall.c',
  'flow.c',
  'gas.c',
  'planes.c',
  'react.c',
)
