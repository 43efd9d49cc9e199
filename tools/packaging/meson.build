# Lets a CMake project find an installed Silt.
cmake = import('cmake')
cmake_folder = get_option('libdir') / 'cmake/silt'

cmake.write_basic_package_version_file(
  name: 'silt', version: meson.project_version(), compatibility: 'AnyNewerVersion', install_dir: cmake_folder,
)

if is_windows
  shared_path = get_option('bindir') / 'libsilt.dll'
elif host_machine.system() == 'darwin'
  shared_path = get_option('libdir') / 'libsilt.0.dylib'
else
  shared_path = get_option('libdir') / 'libsilt.so.0'
endif
cmake.configure_package_config_file(
  name: 'silt', input: 'siltConfig.cmake.in', install_dir: cmake_folder,
  configuration: configuration_data({
    'includedir': get_option('includedir'), 'libdir': get_option('libdir'), 'shared_path': shared_path,
  }),
)
