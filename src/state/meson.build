sources += files(
  'capture.c',
  'checkpoint.c',
  'frame.c',
  'hash.c',
  'records.c',
  'region.c',
  'section_header.c',
  'sections.c',
  'snapshot.c',
  'tiles.c',
  'version1.c',
)
