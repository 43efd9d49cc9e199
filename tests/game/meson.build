test_sources += files(
  'blast_events_test.c',
  'edges_test.c',
  'reaction_tally_test.c',
  'saving_test.c',
)
