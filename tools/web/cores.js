// Tells Silt of only as many cores as the page has started workers for. Emscripten links this in.
mergeInto(LibraryManager.library, {
    // biome-ignore lint/complexity/useArrowFunction: Emscripten 3.1.6 gives a name only to this form.
    emscripten_num_logical_cores: function () {
        return Module.threads;
    },
});
