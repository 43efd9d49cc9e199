test_sources += files(
  'cost_test.c',
  'history_test.c',
  'mixed_test.c',
  'property_test.c',
  'random_world.c',
  'world_test.c',
)
