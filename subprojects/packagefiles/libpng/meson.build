# Builds libpng with its default configuration, to be linked in.
project('libpng', 'c', version: '1.6.39', default_options: ['warning_level=0', 'werror=false', 'c_std=gnu11'])

configure_file(input: 'scripts/pnglibconf.h.prebuilt', output: 'pnglibconf.h', copy: true)
zlib = dependency('zlib')
png = static_library(
  'png',
  'png.c', 'pngerror.c', 'pngget.c', 'pngmem.c', 'pngread.c', 'pngrio.c', 'pngrtran.c', 'pngrutil.c', 'pngset.c',
  'pngtrans.c', 'pngwio.c', 'pngwrite.c', 'pngwtran.c', 'pngwutil.c',
  c_args: '-DPNG_ARM_NEON_OPT=0', dependencies: zlib, gnu_symbol_visibility: 'hidden',
  override_options: 'optimization=2',
)
meson.override_dependency('libpng', declare_dependency(link_with: png, include_directories: '.', dependencies: zlib))
