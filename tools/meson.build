tool_headers = include_directories('.')

# Where programs look for the maps that ship with Silt.
maps_directory = get_option('datadir') / 'silt' / 'maps'
maps_arguments = [
  '-DMAPS_BESIDE_PROGRAM="@0@"'.format('..' / maps_directory),
  '-DMAPS_INSTALLED="@0@"'.format(get_option('prefix') / maps_directory),
  '-DMAPS_IN_SOURCE="@0@"'.format(is_web ? '/maps' : meson.project_source_root() / 'maps'),
]

subdir('common')
subdir('scene')
if get_option('python')
  subdir_done()
elif is_web
  subdir('sandbox')
  subdir('web')
  subdir_done()
endif
subdir('bench')
subdir('validate')
subdir('cli')
subdir('sandbox')
subdir('mapmaker')
subdir('examples')
