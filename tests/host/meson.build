test_sources += files('allocation_test.c', 'file_test.c', 'snapshot_file_test.c', 'stack_test.c', 'threads_test.c')

# Thread-local storage belongs to a whole program, so this test is a program of its own.
test('thread storage', executable('thread_storage', 'thread_storage.c', '../support/busy.c', dependencies: silt_dep))
