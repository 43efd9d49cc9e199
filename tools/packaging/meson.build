# Lets a CMake project find an installed Silt. Meson's own module for this would make every build need CMake.
if is_windows
  shared_path = get_option('bindir') / 'libsilt.dll'
elif host_machine.system() == 'darwin'
  shared_path = get_option('libdir') / 'libsilt.0.dylib'
else
  shared_path = get_option('libdir') / 'libsilt.so.0'
endif

cmake_folder = get_option('libdir') / 'cmake/silt'
up_to_prefix = []
foreach name : cmake_folder.split('/')
  up_to_prefix += '..'
endforeach

foreach name : ['siltConfig.cmake', 'siltConfigVersion.cmake']
  configure_file(
    input: name + '.in', output: name, install_dir: cmake_folder, format: 'cmake@',
    configuration: {
      'version': meson.project_version(), 'up_to_prefix': '/'.join(up_to_prefix),
      'includedir': get_option('includedir'), 'libdir': get_option('libdir'), 'shared_path': shared_path,
    },
  )
endforeach
