test_sources += files('fluid_test.c', 'powder_test.c', 'reaction_test.c')
