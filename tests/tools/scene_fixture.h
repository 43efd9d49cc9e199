// The scene that a test has open. A suite that uses it starts with scratch_enter and ends with close_scene.
#pragma once

#include "common/basics.h"
#include "scene/scene.h"
#include "scratch.h"
#include "support/support.h"

extern scene *opened;
extern silt_world *world;
extern scene_message message;

void close_scene(void);

// Each of these first closes any scene that is open.
bool open_file(const char *path);
bool open_bytes(const void *bytes, size_t size);
void load(const char *text); // fails the test if it is refused

void advance(int steps);

// Returns the state of the body with this index. Its id is null if the body no longer exists.
silt_body_state body_at(uint64_t index);

// A wrong line, which is put after one that gives the size, and the words that its error must contain.
typedef struct error_case {
    const char *line, *expected_words;
} error_case;

void expect_errors(const error_case *cases, size_t count);
