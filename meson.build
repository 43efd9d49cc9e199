project(
  'silt', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c17', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')

add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', language: 'c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wundef', '-Wformat=2', '-Wfloat-conversion',
  ),
  language: 'c',
)

# Fast maths and fused multiply-adds round differently from one compiler and processor to the next. A target's own
# arguments and those of its dependencies come after the user's CFLAGS, so these override them.
exact_floats = ['-fno-fast-math', '-ffp-contract=off']

maths = cc.find_library('m', required: false)
public_headers = include_directories('include')

subdir('src')

tools = get_option('tools').disable_auto_if(meson.is_subproject())
has_tools = dependency('yaml-0.1', required: tools).found() and dependency('libpng', required: tools).found()
if has_tools
  subdir('tools')
  subdir('tests')
endif

summary({'silt and the examples': has_tools, 'silt-sandbox': is_variable('sandbox'), 'tests': is_variable('suites')},
        section: 'Besides the library', bool_yn: true)
