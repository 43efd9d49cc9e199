// Reads as much of an input as is needed, and keeps what came through a pipe.
#include "scene/input_file.h"

#include "common/system.h"
#include "scene/json_reader.h"
#include "scene/yaml_reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TEXT_MIB = 256,
    MAX_PIPE_MIB = 2047 // the library's limit for an image file
};

static input_kind kind_of(const source *source)
{
    if (source->size > 0 && silt_snapshot_recognize(source->bytes, source->size))
        return INPUT_SNAPSHOT;
    return source_is_text(source) ? INPUT_TEXT : INPUT_IMAGE;
}

static bool read_file(const document *doc, FILE *file, input_file *input)
{
    input->is_pipe = fseek(file, 0, SEEK_END) != 0;
    const long length = input->is_pipe ? 0 : ftell(file);
    rewind(file);
    if (!source_read_up_to(doc, &input->source, file, SOURCE_HEAD_SIZE))
        return false;
    input->kind = kind_of(&input->source);
    const bool is_text = input->kind == INPUT_TEXT;
    if (!is_text && !input->is_pipe)
        return true;
    const long max_mib = is_text ? MAX_TEXT_MIB : MAX_PIPE_MIB, max_size = max_mib * BYTES_PER_MIB;
    if (length <= max_size && !source_read_up_to(doc, &input->source, file, (size_t)max_size + 1))
        return false;
    return (length <= max_size && input->source.size <= (size_t)max_size) ||
           DOCUMENT_FAIL(doc, 0, "%s may have at most %ld MiB", is_text ? "a scene" : "a pipe", max_mib);
}

static bool keep(const document *doc, const source *contents, pipe_copy *kept)
{
    pipe_copy_free(kept);
    source copy = {0};
    if (!source_append(doc, &copy, contents->bytes, contents->size))
        return false;
    *kept = (pipe_copy){strdup(doc->path), copy.bytes, copy.size};
    return kept->path || DOCUMENT_FAIL(doc, 0, "out of memory");
}

bool input_file_read(const document *doc, pipe_copy *kept, input_file *input)
{
    *input = (input_file){.is_pipe = true};
    if (kept && kept->path && strcmp(kept->path, doc->path) == 0) {
        const bool copied = source_append(doc, &input->source, kept->bytes, kept->size);
        input->kind = kind_of(&input->source);
        return copied;
    }
    // Windows would say only that access is denied.
    if (system_path_kind(doc->path) == PATH_FOLDER)
        return DOCUMENT_FAIL(doc, 0, "%s", strerror(EISDIR));
    FILE *file = fopen(doc->path, "rb");
    // Standard input cannot be opened by its name if it is a socket, as Node.js makes it.
    if (!file && strcmp(doc->path, "/dev/stdin") != 0)
        return DOCUMENT_FAIL(doc, 0, "%s", strerror(errno));
    const bool ok = read_file(doc, file ? file : stdin, input);
    if (file)
        (void)fclose(file);
    return ok && (!kept || !input->is_pipe || keep(doc, &input->source, kept));
}

bool input_file_parse(document *doc, input_file *input)
{
    return source_convert_to_utf8(doc, &input->source) &&
           (document_try_json(doc, &input->source) || document_read_yaml(doc, &input->source));
}
