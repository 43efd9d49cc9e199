test_sources += files('property_test.c', 'world_test.c')
