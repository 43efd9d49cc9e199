sources += files(
  'builtin.c',
  'contact.c',
  'edit.c',
  'materials.c',
  'page.c',
  'paint.c',
  'sweep.c',
  'terrain.c',
)
