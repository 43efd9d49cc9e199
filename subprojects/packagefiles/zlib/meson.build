# Builds the parts of zlib that work on memory, to be linked in.
project('zlib', 'c', version: '1.2.13', default_options: ['warning_level=0', 'werror=false', 'c_std=gnu11'])

zlib = static_library(
  'z',
  'adler32.c', 'compress.c', 'crc32.c', 'deflate.c', 'inffast.c', 'inflate.c', 'inftrees.c', 'trees.c', 'uncompr.c',
  'zutil.c',
  gnu_symbol_visibility: 'hidden', override_options: 'optimization=2',
)
meson.override_dependency('zlib', declare_dependency(link_with: zlib, include_directories: '.'))
