# The JavaScript package's WebAssembly module, and the TypeScript that is generated for it. tools/package.sh compiles
# that together with src/.
generated = custom_target(
  output: ['assertions.c', 'lowlevel.ts', 'api.ts', 'exports.json'], depfile: 'assertions.d',
  command: [generate, 'js', '@OUTPUT@'],
)

# It stands alone, without Emscripten's own script.
executable(
  'silt', generated[0], name_suffix: 'wasm', dependencies: silt_dep, link_depends: generated[3],
  link_args: [
    '-O1', '--no-entry', '-sSTANDALONE_WASM', '-sALLOW_MEMORY_GROWTH', '-sINITIAL_MEMORY=8MB', '-sTOTAL_STACK=1MB',
    '-sEXPORTED_FUNCTIONS=@' + generated[3].full_path(),
  ],
)
