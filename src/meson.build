# Each folder adds to these. Kernels are compiled once for each SIMD level.
sources = files()
kernels = files()
foreach part : [
  'base', 'platform', 'jobs', 'terrain', 'sand', 'particles', 'bodies', 'coupling', 'world', 'state', 'image',
  'render', 'api',
]
  subdir(part)
endforeach

headers = [public_headers, include_directories('.')]
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
compressors = [dependency('zlib'), dependency('libzstd')]
system_libraries = [maths, dependency('threads')]
dependencies = system_libraries + compressors + [stb, xxhash]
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

# A subproject is linked into its game, and adds nothing to what the game installs.
installed = not meson.is_subproject()

libsilt = both_libraries(
  'silt', sources, kernels,
  c_args: arguments, include_directories: headers, dependencies: dependencies, link_whole: kernel_libraries,
  override_options: options, gnu_symbol_visibility: 'hidden', version: meson.project_version(),
  install: installed,
)

if installed
  install_subdir('../include/silt', install_dir: get_option('includedir'))
  # Left to itself, meson would also make users link stb and xxHash, which are compiled in.
  import('pkgconfig').generate(
    name: 'silt', description: 'Destructible pixels, falling sand, liquid and circle bodies',
    libraries: ['-L${libdir}', '-lsilt'], libraries_private: system_libraries, requires_private: compressors,
  )
endif

# Linked statically, so that programs run from wherever they are installed.
silt_dep = declare_dependency(
  link_with: libsilt.get_static_lib(), include_directories: public_headers, dependencies: maths,
)
meson.override_dependency('silt', silt_dep)
