sources += files(
  'jobs.c',
  'pool.c',
)
