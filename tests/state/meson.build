meter = files('meter.c')
showcase = files('showcase.c')
state_paths = declare_dependency(compile_args: [
  '-DFIXTURE="@0@"'.format(meson.current_source_dir() / 'version'),
  '-DFORMAT_MANUAL="@0@"'.format(meson.project_source_root() / 'docs/formats.md'),
])

test_sources += meter + showcase + files(
  'budget_test.c', 'calls.c', 'far_test.c', 'fault_test.c', 'fixture_test.c', 'format_test.c', 'host_test.c',
  'inventory.c', 'random_test.c', 'region_test.c', 'rollback_test.c', 'twins.c',
)
test_sources += files('content.c', 'growth_test.c', 'hash_test.c', 'snapshot_test.c')
test_dependencies += [xxhash, state_paths, declare_dependency(include_directories: headers)]

# portable.sh builds this by hand, against each library. Here it only meets the warnings and the linter.
executable('portable', 'portable.c', showcase, dependencies: silt_dep)

if not meson.is_cross_build()
  run_target('fixture', command: executable(
    'write-fixture', 'fixture.c', 'inventory.c', showcase, dependencies: [silt_dep, xxhash, state_paths],
  ))
endif
