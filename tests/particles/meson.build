test_sources += files('api_test.c', 'flow_test.c', 'immersion_test.c', 'pools.c')
test_dependencies += validate_dep
test_sources += files('collider_test.c', 'terrain_test.c', 'tightness_test.c')
