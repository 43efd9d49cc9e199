criterion = dependency('criterion', required: get_option('tests'))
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

foreach suite : [
  'terrain', 'sand', 'bodies', 'particles', 'coupling', 'shapes', 'world', 'state', 'game', 'api', 'image', 'render', 'host', 'tools',
  'sandbox', 'fuzz',
]
  subdir(suite)
endforeach

suites = executable('suites', test_sources, dependencies: test_dependencies)
test('suites', suites, timeout: 900)

# Criterion cannot run under ThreadSanitizer, so this one is a plain program.
test('race', executable('race', 'race.c', 'support/busy.c', dependencies: [silt_dep, dependency('threads')]), timeout: 600)
