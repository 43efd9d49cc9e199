# These depend on the processor alone.
sources += files(
  'cpu.c',
  'float_mode.c',
)

# Every other header here has one source file for each operating system, in that system's folder. A port adds a folder
# with the same files, and chooses it here by host_machine.system().
sources += files(
  'posix/clock.c',
  'posix/cores.c',
  'posix/file.c',
  'posix/memory.c',
  'posix/replace.c',
  'posix/thread.c',
)
