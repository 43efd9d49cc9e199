# A peer is used if it is installed. One in a prefix of its own is found through CMAKE_PREFIX_PATH.
peer_sources = []
peer_dependencies = [cc.find_library('dl', required: false)]
peer_arguments = []
peer_folder = ''

chipmunk = cc.find_library('chipmunk', has_headers: 'chipmunk/chipmunk.h', required: false)
if chipmunk.found()
  peer_sources += 'peer_chipmunk.c'
  peer_dependencies += chipmunk
  peer_arguments += '-DSILT_PEER_CHIPMUNK'
endif

box2d = dependency('box2d', version: '>=3.1', modules: 'box2d::box2d', include_type: 'system', required: false)
if box2d.found()
  peer_sources += 'peer_box2d.c'
  peer_dependencies += box2d
  peer_arguments += '-DSILT_PEER_BOX2D'
  # So that the installed program finds it too. The package file is in LIBDIR/cmake/box2d.
  package_folder = box2d.get_variable(cmake: 'box2d_DIR', default_value: '')
  peer_folder = package_folder == '' ? '' : package_folder / '../..'
endif

bench_dep = declare_dependency(
  link_with: static_library(
    'bench', 'overlap.c', 'peers.c', 'workloads.c', peer_sources,
    c_args: peer_arguments, dependencies: [silt_dep, common_dep, peer_dependencies],
  ),
  dependencies: [silt_dep, common_dep],
)
