sources += files(
  'body.c',
  'event.c',
  'joint.c',
  'material.c',
  'mover.c',
  'particle.c',
  'query.c',
  'query_cast.c',
  'query_place.c',
  'query_target.c',
  'terrain.c',
)
