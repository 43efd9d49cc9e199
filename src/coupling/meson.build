sources += files(
  'blast.c',
  'displace.c',
  'draught.c',
  'immerse.c',
  'lift.c',
  'react.c',
  'room.c',
  'settle.c',
  'splash.c',
  'stir.c',
)
