// The scene that a test has open. Its suite starts with scratch_enter and ends with close_scene.
#pragma once

#include "common/basics.h"
#include "scene/scene.h"
#include "scratch.h"
#include "support/support.h"

extern scene *opened;
extern silt_world *world;
extern scene_message message;

void close_scene(void);

// Each of these closes the scene before.
bool open_file(const char *path);
bool open_bytes(const void *bytes, size_t size);
void load(const char *text); // fails the test if it is refused

void advance(int steps);

// Its id is null if it is gone.
silt_body_state body_at(uint64_t index);

// A scene's second line, after one that gives the size, and what the error must name.
typedef struct mistake {
    const char *line, *named;
} mistake;

void expect_mistakes(const mistake *mistakes, size_t count);
