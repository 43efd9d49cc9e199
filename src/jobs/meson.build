sources += files(
  'costs.c',
  'jobs.c',
  'worker_pool.c',
)
