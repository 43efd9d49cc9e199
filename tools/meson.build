tool_headers = include_directories('.')

subdir('common')
subdir('scene')
subdir('bench')
subdir('cli')
subdir('sandbox')
subdir('mapmaker')
subdir('examples')
