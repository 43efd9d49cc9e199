test_sources += files(
  'argument_test.c',
  'body_test.c',
  'growth_test.c',
  'limit_test.c',
  'particle_test.c',
  'terrain_test.c',
  'world_test.c',
)
