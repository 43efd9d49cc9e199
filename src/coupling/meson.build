sources += files(
  'blast.c',
  'displace.c',
  'draught.c',
  'immerse.c',
  'lift.c',
  'liquid_events.c',
  'react.c',
  'rectangle.c',
  'room.c',
  'settle.c',
  'splash.c',
  'stir.c',
)
