test_sources += files('air_test.c', 'burning_test.c', 'fluid_test.c', 'powder_test.c', 'reaction_test.c')
