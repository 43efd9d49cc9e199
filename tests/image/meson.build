test_sources += files('files.c', 'image_test.c', 'stamp_test.c')
test_dependencies += dependency('zlib')
