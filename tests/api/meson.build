test_sources += files(
  'argument_test.c',
  'body_test.c',
)
