test_sources += files('draw_test.c')
