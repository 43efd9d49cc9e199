test_sources += files('draw_test.c', 'effects_test.c')
