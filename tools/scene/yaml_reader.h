// Reads YAML into a document.
#pragma once

#include "scene/source.h"

// `text` is UTF-8, and the document has no nodes yet.
bool document_read_yaml(document *doc, const source *text);
