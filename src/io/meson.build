io_sources = files(
  'bmp.c',
  'frame.c',
  'image.c',
  'layout.c',
  'png.c',
  'schema.c',
  'sections.c',
  'snapshot.c',
  'stamp.c',
  'stb.c',
  'tga.c',
  'tiles.c',
)

# stb_image is compiled in, because a game's own copy would take the place of a shared one.
stb = dependency('stb', include_type: 'system').partial_dependency(compile_args: true, includes: true)
io_dependencies = [stb, dependency('zlib'), dependency('libzstd')]
