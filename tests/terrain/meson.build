test_sources += files('edit_test.c', 'material_test.c')
