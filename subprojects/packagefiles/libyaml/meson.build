# Builds libyaml's parser, to be linked in.
project('libyaml', 'c', version: '0.2.5', default_options: ['warning_level=0', 'werror=false', 'c_std=gnu11'])

version = meson.project_version().split('.')
yaml = static_library(
  'yaml', 'src/api.c', 'src/parser.c', 'src/reader.c', 'src/scanner.c',
  c_args: [
    '-DYAML_DECLARE_STATIC', '-DYAML_VERSION_STRING="@0@"'.format(meson.project_version()),
    '-DYAML_VERSION_MAJOR=' + version[0], '-DYAML_VERSION_MINOR=' + version[1], '-DYAML_VERSION_PATCH=' + version[2],
  ],
  include_directories: 'include', gnu_symbol_visibility: 'hidden', override_options: 'optimization=2',
)
meson.override_dependency(
  'yaml-0.1', declare_dependency(link_with: yaml, include_directories: 'include', compile_args: '-DYAML_DECLARE_STATIC'),
)
