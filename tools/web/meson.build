# The sandbox as a web page. It is linked twice, because a browser offers threads only to an isolated page.
if not sdl.found()
  subdir_done()
endif

page = static_library('page', sandbox_sources, 'page.c', 'worker.c', dependencies: sandbox_dep)
page_arguments = [
  '-O1', '-sMODULARIZE', '-sEXPORT_NAME=createSandbox', '-sENVIRONMENT=web,worker', '-sALLOW_MEMORY_GROWTH',
  '-sINITIAL_MEMORY=64MB', '-sEXPORTED_FUNCTIONS=_main,_page_open', '-sEXPORTED_RUNTIME_METHODS=FS,ccall',
]
# A worker takes a turn of the event loop to start, so all are started beforehand. A new world takes its threads
# before the old one gives them back.
thread_arguments = [
  '-pthread', '-Wno-pthreads-mem-growth', '-sPTHREAD_POOL_SIZE=2*Module.threads', '-sPTHREAD_POOL_SIZE_STRICT=2',
  '--js-library=' + meson.current_source_dir() / 'cores.js',
]

sandbox = executable('sandbox', link_whole: page, dependencies: sandbox_dep, link_args: page_arguments)
executable(
  'sandbox-threads', link_whole: page, dependencies: sandbox_dep, link_args: page_arguments + thread_arguments,
  link_depends: 'cores.js',
)
