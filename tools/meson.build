tool_headers = include_directories('.')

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
