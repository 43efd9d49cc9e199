// Reads JSON into a document. libyaml reads most JSON, but refuses surrogate escapes, some characters, and
// tabs and line breaks in places where JSON allows them.
#pragma once

#include "scene/source.h"

// `text` is UTF-8, and the document has no nodes yet. If the text is not a JSON object, this returns false
// and leaves the document as it was, with no message: it may be YAML, whose reader also explains any mistake.
bool document_try_json(document *doc, const source *text);
