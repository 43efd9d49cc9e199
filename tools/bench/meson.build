# A peer is used if it is installed. One in a prefix of its own is found through CMAKE_PREFIX_PATH.
peer_sources = []
peer_dependencies = [cc.find_library('dl', required: false)]
peer_arguments = []
peer_folders = [] # that the loader must be told of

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
  # The loader must find it too, and meson does not tell where CMake did.
  foreach prefix : get_option('cmake_prefix_path')
    foreach folder : [prefix / 'lib', prefix / 'lib64']
      if import('fs').exists(folder / 'libbox2d.so')
        peer_folders += folder
      endif
    endforeach
  endforeach
endif

# LiquidFun installs nothing that describes it, so its files are looked for under each prefix.
peer_headers = []
foreach prefix : get_option('cmake_prefix_path') + ['/usr/local']
  if (import('fs').exists(prefix / 'include/Box2D/Particle/b2ParticleSystem.h')
      and add_languages('cpp', required: false, native: false))
    liquidfun = meson.get_compiler('cpp').find_library('liquidfun', dirs: prefix / 'lib', required: false)
    if liquidfun.found()
      peer_sources += 'peer_liquidfun.cpp'
      peer_dependencies += liquidfun
      peer_headers += include_directories(prefix / 'include', is_system: true)
      peer_arguments += '-DSILT_PEER_LIQUIDFUN'
      peer_folders += prefix / 'lib'
      break
    endif
  endif
endforeach

if peer_sources.length() > 0
  peer_sources += 'peer_library.c'
endif

peer_link_arguments = []
foreach folder : peer_folders
  peer_link_arguments += '-Wl,-rpath,' + folder
endforeach

bench_dep = declare_dependency(
  link_with: static_library(
    'bench',
    'battle.c', 'context.c', 'field_builder.c', 'game_scenes.c', 'idle.c', 'layers.c', 'microbenchmarks.c',
    'mixed_scenes.c', 'pairs.c', 'peer.c', 'peers.c', 'quality.c',
    'queries.c', 'rollback.c', 'shapes.c', 'workloads.c', peer_sources,
    c_args: peer_arguments, include_directories: peer_headers,
    dependencies: [silt_dep, common_dep, peer_dependencies],
  ),
  dependencies: [silt_dep, common_dep], link_args: peer_link_arguments,
)
