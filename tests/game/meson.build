test_sources += files(
  'argument_test.c', 'event_test.c', 'joint_test.c', 'mover_test.c', 'neighbour_test.c', 'projectile_test.c',
  'ray_test.c', 'state_test.c', 'target_test.c', 'twin.c', 'walker_test.c',
)
