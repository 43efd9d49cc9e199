# Offers stb's headers.
project('stb', 'c', version: '0', default_options: ['warning_level=0', 'werror=false', 'c_std=gnu11'])

headers = include_directories('.', is_system: true)
meson.override_dependency('stb', declare_dependency(include_directories: headers))
