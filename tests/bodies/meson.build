test_sources += files('api_test.c', 'contact_test.c', 'ground_test.c', 'motion_test.c')
