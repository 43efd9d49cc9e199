test_sources += files(
  'active_test.c',
  'blast_events_test.c',
  'contact_test.c',
  'edges_test.c',
  'reaction_tally_test.c',
  'saving_test.c',
  'target_test.c',
)
