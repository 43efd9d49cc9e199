# The command that generates whatever must list the whole API. Its next argument is the kind of output.
if is_windows or is_web or get_option('python')
  python = import('python').find_installation()
  generate = [python, '-B', files('generate.py'), '@DEPFILE@']
endif

if is_windows
  exports = custom_target(output: 'silt.def', depfile: 'silt.d', command: [generate, 'exports', '@OUTPUT@'])
endif
