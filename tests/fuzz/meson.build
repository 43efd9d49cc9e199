# Built only on request, by run.sh.
if cc.get_id() == 'clang'
  foreach name, needs : {'map': dependency('zlib'), 'scene': scene_dep, 'snapshot': xxhash}
    executable(
      name, name + '.c', meter, dependencies: [silt_dep, needs], link_args: '-fsanitize=fuzzer',
      build_by_default: false,
    )
  endforeach
  executable(
    'seeds', 'seeds.c', showcase, dependencies: [silt_dep, libpng, dependency('libzstd')], build_by_default: false,
  )
endif
