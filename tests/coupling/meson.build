test_sources += files(
  'blast_test.c',
  'cover_test.c',
  'currents_test.c',
  'exchange_test.c',
  'hull_test.c',
  'lake_test.c',
  'powder_test.c',
)
