// Opening and stepping the scene under test.
#include "scene_fixture.h"

#include <stdio.h>
#include <string.h>

scene *opened;
silt_world *world;
scene_message message;

void close_scene(void)
{
    scene_close(opened);
    scratch_leave();
}

bool open_file(const char *path)
{
    scene_options options;
    scene_options_init(&options);
    options.host.threads = 1;
    scene_close(opened);
    opened = scene_open(path, &options, &message);
    world = opened ? scene_world(opened) : NULL;
    return opened != NULL;
}

bool open_bytes(const void *bytes, size_t size)
{
    scratch_write("s.yaml", bytes, size);
    return open_file("s.yaml");
}

void load(const char *text)
{
    cr_assert(open_bytes(text, strlen(text)), "%s", message.text);
}

void advance(int steps)
{
    for (int i = 0; i < steps; i++)
        cr_assert(scene_step(opened, &message) && scene_act(opened, &message), "%s", message.text);
}

silt_body_state body_at(uint64_t index)
{
    silt_body_state states[16];
    uint32_t count;
    OK(silt_bodies_get_all(world, states, sizeof *states, LENGTH_OF(states), &count));
    for (uint32_t i = 0; i < count; i++)
        if (states[i].user_data == index)
            return states[i];
    return (silt_body_state){0};
}

void expect_errors(const error_case *cases, size_t count)
{
    for (const error_case *at = cases; at < cases + count; at++) {
        char text[256];
        cr_expect_not(open_bytes(text, (size_t)snprintf(text, sizeof text, "size: [8, 8]\n%s", at->line)));
        cr_expect(strstr(message.text, "s.yaml:2: ") == message.text &&
                      strstr(message.text, at->expected_words),
                  "%s gave: %s", at->line, message.text);
    }
}
