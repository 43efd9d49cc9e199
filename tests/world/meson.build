test_sources += files('cost_test.c', 'history_test.c', 'property_test.c', 'world_test.c')
