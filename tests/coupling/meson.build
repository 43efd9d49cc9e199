test_sources += files('blast_test.c', 'currents_test.c', 'exchange_test.c')
