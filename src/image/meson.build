sources += files(
  'bmp.c',
  'decode.c',
  'image.c',
  'png.c',
  'sized_block.c',
  'stamp.c',
  'stb.c',
  'tga.c',
)

# stb_image is compiled in, because a game's own copy would take the place of a shared one.
# Not every system describes it to pkg-config, and then it may be in a folder of its own.
has_bare_stb = cc.has_header('stb_image.h') or cc.has_header('stb/stb_image.h')
stb = dependency('stb', include_type: 'system', required: not has_bare_stb)
stb = stb.partial_dependency(compile_args: true, includes: true)
