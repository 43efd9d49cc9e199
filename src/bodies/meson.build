sources += files(
  'bands.c',
  'bodies.c',
  'ground.c',
  'prepare.c',
  'records.c',
  'set.c',
  'sleep.c',
  'sort.c',
  'step.c',
  'transplant.c',
)
kernels += files(
  'advance.c',
  'pairs.c',
  'solver.c',
)
