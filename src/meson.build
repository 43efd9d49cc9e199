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
# XXH3 gave other digests before 0.8.0.
xxhash = dependency('libxxhash', version: '>=0.8.0').partial_dependency(compile_args: true, includes: true)
compressors = [dependency('zlib'), dependency('libzstd', version: '>=1.4.0')]
# Windows has threads of its own, and on the web they are chosen when a program is linked.
system_libraries = is_windows or is_web ? [maths] : [maths, dependency('threads')]
dependencies = system_libraries + compressors + [stb, xxhash]
arguments = exact_floats + ['-DSILT_VERSION="@0@"'.format(meson.project_version()), '-fno-math-errno', '-Wno-psabi']

# A job must fit in SILT_JOB_STACK_SIZE. This catches one large frame, and tests/host/stack_test.c measures whole
# chains of calls. Sanitizers make frames larger, and so does Clang when it does not optimise.
bare_clang = meson.get_compiler('c').get_id() == 'clang' and get_option('optimization') == '0'
if get_option('b_sanitize') == 'none' and not bare_clang
  arguments += '-Wframe-larger-than=49152'
endif

# A game's debug build would otherwise make its physics ten times slower.
options = meson.is_subproject() ? ['optimization=3'] : []

kernel_libraries = []
if host_machine.cpu_family() == 'x86_64'
  arguments += '-DSILT_HAS_AVX2_KERNELS'
  # GCC 12 fuses the products of a rotation in spite of -ffp-contract=off, if -march allows it.
  arguments += ['-mno-fma', '-mno-fma4', '-mno-avx512f']
  kernel_libraries += static_library(
    'silt-avx2', kernels,
    c_args: arguments + ['-DSILT_COMPILING_AVX2_KERNELS', '-mavx2', '-mbmi', '-mbmi2', '-mpopcnt'],
    include_directories: headers, override_options: options, gnu_symbol_visibility: 'hidden', pic: true,
  )
elif is_web
  # A page must download the library, so all but the kernels is compiled for size. That makes it a fifth smaller, and
  # costs a mixed scene a tenth of its speed.
  kernel_libraries += static_library(
    'silt-kernels', kernels,
    c_args: arguments + '-O2', include_directories: headers, gnu_symbol_visibility: 'hidden',
  )
  kernels = []
  # Emscripten would also stop inlining, which makes the code both larger and slower.
  arguments += ['-Oz', '-finline-functions']
endif

library_settings = {
  'c_args': arguments, 'include_directories': headers, 'dependencies': dependencies, 'link_whole': kernel_libraries,
  'override_options': options, 'gnu_symbol_visibility': 'hidden', 'install': installed,
}
# Emscripten links only statically, and the Python package makes a shared library of its own.
if is_web or get_option('python')
  libsilt = static_library('silt', sources, kernels, kwargs: library_settings)
else
  libsilt = both_libraries(
    'silt', sources, kernels,
    link_args: '-fno-fast-math', # or loading the library would change its host's floating-point mode
    kwargs: library_settings + (is_windows ? {'vs_module_defs': exports} : {'version': meson.project_version()}),
  ).get_static_lib()
endif

if installed
  install_subdir('../include/silt', install_dir: get_option('includedir'))
  # What came from a wrap is part of the archive. Left to itself, meson would also make users link stb and xxHash.
  system_compressors = []
  foreach compressor : compressors
    system_compressors += compressor.type_name() == 'pkgconfig' ? [compressor] : []
  endforeach
  import('pkgconfig').generate(
    name: 'silt', description: 'Destructible pixels, falling sand, liquid and rigid bodies',
    libraries: ['-L${libdir}', '-lsilt'], libraries_private: system_libraries, requires_private: system_compressors,
  )
endif

# Linked statically, so that programs run from wherever they are installed.
silt_dep = declare_dependency(link_with: libsilt, include_directories: public_headers, dependencies: maths)
meson.override_dependency('silt', silt_dep)
