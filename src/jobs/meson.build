sources += files(
  'jobs.c',
  'worker_pool.c',
)
