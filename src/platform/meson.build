# These are the same on every operating system.
sources += files(
  'cpu.c',
  'file.c',
  'float_mode.c',
)

# Every other header here has one source file for each operating system, in that system's folder. Emscripten imitates
# POSIX well enough for all but one.
foreach name : ['clock', 'cores', 'memory', 'open', 'thread']
  sources += files((is_windows ? 'windows' : 'posix') / name + '.c')
endforeach
if is_windows
  sources += files('windows/native.c', 'windows/replace.c')
else
  sources += files(is_web ? 'web/replace.c' : 'posix/replace.c')
endif
