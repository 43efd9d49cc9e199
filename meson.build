project(
  'silt', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c17', 'buildtype=release', 'warning_level=3'],
)

cc = meson.get_compiler('c')
is_windows = host_machine.system() == 'windows'
is_web = host_machine.system() == 'emscripten'

add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', language: 'c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wundef', '-Wformat=2', '-Wfloat-conversion',
  ),
  language: 'c',
)

if is_windows
  # MinGW's own printf is standard, but GCC checks formats against Microsoft's.
  add_project_arguments('-D__USE_MINGW_ANSI_STDIO=1', '-Wformat=0', '-DWIN32_LEAN_AND_MEAN', language: 'c')
  # Its isnan and isfinite convert to float in a branch that is never taken.
  add_project_arguments('-Wno-float-conversion', language: 'c')
  # Nothing that is built needs a DLL of the compiler's.
  add_project_link_arguments('-static', language: 'c')
endif

# Fast maths and fused multiply-adds round differently from one compiler and processor to the next. A target's own
# arguments and those of its dependencies come after the user's CFLAGS, so these override them.
exact_floats = ['-fno-fast-math', '-ffp-contract=off']

maths = cc.find_library('m', required: false)
public_headers = include_directories('include')

# A wheel holds the Python package alone, and a subproject adds nothing to what its game installs.
installed = not meson.is_subproject() and not get_option('python')

subdir('bindings/generator')
subdir('src')
if installed and not is_web
  subdir('tools/packaging')
endif

tools = get_option('tools').disable_auto_if(meson.is_subproject())
has_tools = dependency('yaml-0.1', required: tools).found() and dependency('libpng', required: tools).found()
if has_tools
  subdir('tools')
  subdir('tests')
endif
if get_option('python')
  subdir('bindings/python')
elif is_web and not meson.is_subproject()
  subdir('bindings/js')
endif

summary({'silt and the examples': has_tools, 'silt-sandbox': is_variable('sandbox'), 'tests': is_variable('suites')},
        section: 'Besides the library', bool_yn: true)
