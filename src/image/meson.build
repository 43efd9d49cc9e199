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
# Not every system describes it to pkg-config.
stb = dependency('stb', include_type: 'system', required: false)
stb = stb.partial_dependency(compile_args: true, includes: true)
cc.has_header('stb_image.h', dependencies: stb, required: true)
