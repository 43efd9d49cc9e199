sources += files(
  'builtin.c',
  'contact.c',
  'edit.c',
  'history.c',
  'materials.c',
  'pack.c',
  'page.c',
  'paint.c',
  'pool.c',
  'sweep.c',
  'terrain.c',
)
