sources += files(
  'budget.c',
  'checkpoint.c',
  'frame.c',
  'hash.c',
  'layout.c',
  'region.c',
  'schema.c',
  'sections.c',
  'snapshot.c',
  'tiles.c',
)
