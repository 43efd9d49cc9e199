# Offers xxHash's header.
project('xxhash', 'c', version: '0.8.1', default_options: ['warning_level=0', 'werror=false', 'c_std=gnu11'])

headers = include_directories('.', is_system: true)
meson.override_dependency('libxxhash', declare_dependency(include_directories: headers))
