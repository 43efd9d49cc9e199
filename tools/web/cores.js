// Tells Silt of only as many cores as the page has started workers for. Emscripten links this in.
mergeInto(LibraryManager.library, {
    emscripten_num_logical_cores: () => Module.threads,
});
