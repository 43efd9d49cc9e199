test_sources += files('checks.c')
