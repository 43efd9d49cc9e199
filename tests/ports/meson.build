# What the tests need on Windows and in WebAssembly. The scripts here build and run them.
if get_option('tests').disabled()
  subdir_done()
endif

if is_web
  executable(
    'portable', '../state/portable.c', '../state/showcase.c', dependencies: silt_dep,
    link_args: ['-O1', '-sMODULARIZE', '-sEXPORT_NAME=createPortable', '-sALLOW_MEMORY_GROWTH',
                '-sEXPORTED_RUNTIME_METHODS=FS'],
  )
else
  # The tests' own code is not worth the time that optimising it takes.
  criterion = declare_dependency(
    sources: files('runner.c', 'windows_file_test.c'), include_directories: '.', compile_args: '-O0',
    link_args: '-Wl,--stack,8388608', dependencies: dependency('threads'),
  )
endif
