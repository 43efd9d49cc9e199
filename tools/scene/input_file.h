// Opens the file that a scene is loaded from, and tells what it holds.
#pragma once

#include "scene/source.h"

typedef enum input_kind {
    INPUT_TEXT,
    INPUT_IMAGE,
    INPUT_SNAPSHOT
} input_kind;

typedef struct input_file {
    input_kind kind;
    // A pipe cannot be opened a second time, so all of it is read. Of other images and snapshots only the
    // first bytes are, and the library reads them by their path.
    bool is_pipe;
    source source;
} input_file;

// Opens the document's path. `kept` is as in scene_options. Free the source's bytes even if this fails.
bool input_file_read(const document *doc, pipe_copy *kept, input_file *input);

// Parses an input that is text, as JSON or else as YAML.
bool input_file_parse(document *doc, input_file *input);
