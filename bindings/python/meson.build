# The Python package: its modules, those that are generated, and one library with Silt and its scenes in it.
package_folder = python.get_install_dir(pure: false, subdir: 'silt')

generated = custom_target(
  output: ['assertions.c', 'lowlevel.py', '_api.py', 'tables.json'], depfile: 'assertions.d',
  command: [generate, 'python', '@OUTPUT@'],
  install: true, install_dir: [false, package_folder, package_folder, package_folder],
)

# Only Silt's own functions are exported, so that those of the scenes and of libraries cannot clash with others.
shared_module(
  'libsilt-python', 'scenes.c', generated[0], name_prefix: '',
  objects: libsilt.extract_all_objects(recursive: true), dependencies: [scene_dep, dependencies],
  link_args: ['-fno-fast-math', cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL')],
  install: true, install_dir: package_folder,
)

python.install_sources(
  'silt/__init__.py', 'silt/_call.py', 'silt/_errors.py', 'silt/_handle.py', 'silt/_library.py', 'silt/_record.py',
  'silt/_tables.py', 'silt/_world.py', 'silt/py.typed',
  pure: false, subdir: 'silt',
)
