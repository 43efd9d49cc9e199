# Builds zstd's compressor and decompressor, to be linked in.
project('zstd', 'c', version: '1.5.4', default_options: ['warning_level=0', 'werror=false', 'c_std=gnu11'])

sources = []
foreach folder, names : {
  'common': ['entropy_common', 'error_private', 'fse_decompress', 'xxhash', 'zstd_common'],
  'compress': [
    'fse_compress', 'hist', 'huf_compress', 'zstd_compress_literals', 'zstd_compress_sequences',
    'zstd_compress_superblock', 'zstd_double_fast', 'zstd_fast', 'zstd_lazy', 'zstd_ldm', 'zstd_opt',
  ],
  'decompress': ['huf_decompress', 'zstd_ddict', 'zstd_decompress', 'zstd_decompress_block'],
}
  foreach name : names
    sources += 'lib' / folder / name + '.c'
  endforeach
endforeach

# Without forced inlining, zstd is a third of the size and compiles several times as fast.
arguments = [
  '-DZSTD_NO_INLINE', '-DZSTD_DISABLE_ASM', '-DDYNAMIC_BMI2=0', '-DZSTD_TRACE=0', '-DZSTDLIB_VISIBLE=',
  '-DZSTDERRORLIB_VISIBLE=', '-DZSTDERRORLIB_VISIBILITY=',
]
# A page must download it, so there it has one of each kind of decoder, and one strategy for finding matches: that of
# level 3, which Silt uses. zstd_compress.c has the table of strategies, and the linker drops what that does not name.
renames = []
if host_machine.system() == 'emscripten'
  arguments += ['-Oz', '-finline-functions', '-DHUF_FORCE_DECOMPRESS_X1', '-DZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT']
  foreach strategy : ['fast', 'greedy', 'lazy', 'lazy2', 'btlazy2', 'btopt', 'btultra', 'btultra2']
    foreach mode : ['', '_extDict', '_dictMatchState', '_dedicatedDictSearch']
      foreach rows : ['', '_row']
        renames += '-DZSTD_compressBlock_@0@=ZSTD_compressBlock_doubleFast'.format(strategy + mode + rows)
      endforeach
    endforeach
  endforeach
endif

settings = {'gnu_symbol_visibility': 'hidden', 'override_options': 'optimization=2'}
chooser = static_library('chooser', 'lib/compress/zstd_compress.c', c_args: arguments + renames, kwargs: settings)
zstd = static_library('zstd', sources, c_args: arguments, link_whole: chooser, kwargs: settings)
meson.override_dependency('libzstd', declare_dependency(link_with: zstd, include_directories: 'lib'))
