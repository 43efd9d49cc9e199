# Builds SDL's windows, input and renderer for Windows and for browsers, to be linked in. See include/SDL_config.h.
project('sdl2', 'c', version: '2.26.5', default_options: ['warning_level=0', 'werror=false', 'c_std=gnu11'])

folders = [
  '.', 'atomic', 'cpuinfo', 'events', 'file', 'libm', 'locale', 'render', 'render/software', 'stdlib', 'thread', 'timer',
  'video', 'video/dummy', 'video/yuv2rgb',
]
sources = []
link_arguments = []
if host_machine.system() == 'windows'
  folders += [
    'filesystem/windows', 'loadso/windows', 'locale/windows', 'render/direct3d', 'thread/windows', 'timer/windows',
    'video/windows',
  ]
  sources += ['src/core/windows/SDL_windows.c', 'src/thread/generic/SDL_syscond.c']
  link_arguments += ['-limm32', '-lversion', '-lwinmm']
elif host_machine.system() == 'emscripten'
  folders += [
    'filesystem/emscripten', 'loadso/dummy', 'locale/emscripten', 'render/opengles2', 'thread/generic', 'timer/unix',
    'video/emscripten',
  ]
else
  error('Install SDL2 with your package manager. Its wrap builds only for Windows and for browsers.')
endif

# The source is that of one release, so the list cannot go out of date.
sources += run_command(
  import('python').find_installation(), '-c',
  'import glob, sys; print(*(path for folder in sys.argv[1:] for path in sorted(glob.glob(f"src/{folder}/*.c"))))',
  folders, check: true,
).stdout().split()

sdl = static_library(
  'SDL2', sources, include_directories: 'include', c_args: ['-DDECLSPEC=', '-DWIN32_LEAN_AND_MEAN', '-w'],
  override_options: 'optimization=1',
)
meson.override_dependency('sdl2', declare_dependency(
  link_with: sdl, include_directories: 'include', compile_args: ['-DDECLSPEC=', '-DSDL_MAIN_HANDLED'],
  link_args: link_arguments,
))
