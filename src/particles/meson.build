sources += files(
  'area.c',
  'collide.c',
  'grid.c',
  'particles.c',
  'pressure.c',
  'sort.c',
  'step.c',
  'walls.c',
)
kernels += files(
  'faces.c',
  'gather.c',
  'move.c',
  'multigrid.c',
)
