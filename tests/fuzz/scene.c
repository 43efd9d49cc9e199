// Fuzzes the scene reader, and takes two steps of what it accepts. It runs in a folder that holds map.png.
#include "scene/scene.h"
#include "fuzz.h"

#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    // A scene names files. Without slashes, plain or escaped, it can name none outside this folder.
    if (memchr(data, '/', size) || memchr(data, '\\', size))
        return 0;
    char path[] = "scene-XXXXXX";
    const int file = mkstemp(path);
    require(file >= 0 && write(file, data, size) == (ssize_t)size && close(file) == 0,
            "the input is written");

    meter meter = {.most_bytes = MOST_BYTES};
    scene_options options;
    scene_options_init(&options);
    options.host = metered_host(&meter, 1);
    scene_message message;
    scene *scene = scene_open(path, &options, &message);
    unlink(path);
    require(scene || strstr(message.text, path), "an error names the file");
    for (int step = 0; scene && step < 2 && scene_step(scene, &message) && scene_act(scene, &message);)
        step++;
    scene_close(scene);
    require(meter.bytes == 0, "all memory is given back");
    return 0;
}
