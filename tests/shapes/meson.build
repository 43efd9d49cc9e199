test_sources += files('collapse_test.c', 'destruction_test.c', 'wreckage.c')
