criterion = dependency('', required: false)
if is_windows or is_web
  subdir('ports')
elif not get_option('python')
  criterion = dependency('criterion', required: get_option('tests'))
endif
if not criterion.found()
  subdir_done()
endif

test_sources = files(
  'support/busy.c',
  'support/checks.c',
  'support/support.c',
  'support/twin.c',
)
test_dependencies = [silt_dep, criterion]

# The first of these run on Windows too.
standard_suites = [
  'terrain', 'sand', 'bodies', 'particles', 'coupling', 'shapes', 'world', 'state', 'game', 'api', 'image', 'render',
  'tools',
]
posix_suites = ['host', 'sandbox', 'fuzz']
foreach suite : standard_suites + (is_windows ? [] : posix_suites)
  subdir(suite)
endforeach

suites = executable('suites', test_sources, dependencies: test_dependencies)
test('suites', suites, timeout: 900)

# Criterion cannot run under ThreadSanitizer, so this one is a plain program.
test('race', executable('race', 'race.c', 'support/busy.c', dependencies: [silt_dep, dependency('threads')]), timeout: 600)
