subdir('io')

sources = io_sources + files(
  'base/digest.c', 'base/error.c', 'base/heap.c', 'base/sort.c', 'base/system.c',
  'jobs/jobs.c', 'jobs/pool.c',
  'terrain/builtin.c', 'terrain/contact.c', 'terrain/edit.c', 'terrain/materials.c', 'terrain/page.c',
  'terrain/paint.c', 'terrain/sweep.c', 'terrain/terrain.c',
  'sand/behavior.c', 'sand/level.c', 'sand/step.c', 'sand/tiles.c',
  'bodies/bands.c', 'bodies/bodies.c', 'bodies/ground.c', 'bodies/prepare.c', 'bodies/set.c', 'bodies/sleep.c',
  'bodies/sort.c', 'bodies/step.c',
  'world/body_api.c', 'world/displace.c', 'world/draw.c', 'world/material_api.c', 'world/step.c',
  'world/terrain_api.c', 'world/world.c',
)

# These are compiled once for each SIMD level.
kernels = files(
  'sand/fall.c', 'sand/flow.c', 'sand/planes.c', 'sand/react.c',
  'bodies/advance.c', 'bodies/pairs.c', 'bodies/solver.c',
)

headers = [public_headers, include_directories('.')]
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
dependencies = [maths, dependency('threads'), xxhash] + io_dependencies
arguments = ['-DSILT_VERSION="@0@"'.format(meson.project_version()), '-fno-math-errno', '-Wno-psabi']

# A game's debug build would otherwise make its physics ten times slower.
options = meson.is_subproject() ? ['optimization=3'] : []

kernel_libraries = []
if host_machine.cpu_family() == 'x86_64'
  arguments += '-DSILT_HAS_AVX2_KERNELS'
  kernel_libraries += static_library(
    'silt-avx2', kernels,
    c_args: arguments + ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt'],
    include_directories: headers, override_options: options, gnu_symbol_visibility: 'hidden', pic: true,
  )
endif

libsilt = both_libraries(
  'silt', sources, kernels,
  c_args: arguments, include_directories: headers, dependencies: dependencies, link_whole: kernel_libraries,
  override_options: options, gnu_symbol_visibility: 'hidden', version: meson.project_version(), install: true,
)

install_subdir('../include/silt', install_dir: get_option('includedir'))
import('pkgconfig').generate(
  libsilt, name: 'silt', description: 'Destructible pixels, falling sand, liquid and circle bodies',
)

# Linked statically, so that programs run from wherever they are installed.
silt_dep = declare_dependency(
  link_with: libsilt.get_static_lib(), include_directories: public_headers, dependencies: maths,
)
meson.override_dependency('silt', silt_dep)
