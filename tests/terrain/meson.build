test_sources += files('island_removal_test.c', 'edit_test.c', 'material_test.c')
