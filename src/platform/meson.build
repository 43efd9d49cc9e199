sources += files(
  'replace.c',
  'system.c',
)
