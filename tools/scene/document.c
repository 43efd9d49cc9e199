// A document's memory and its error messages.
#include "scene/document.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void document_report(const document *doc, uint32_t line, const char *format, ...)
{
    char *text = doc->message->text;
    const int length = line ? snprintf(text, SCENE_MESSAGE_SIZE, "%s:%u: ", doc->path, line)
                            : snprintf(text, SCENE_MESSAGE_SIZE, "%s: ", doc->path);
    if (length < 0 || length >= SCENE_MESSAGE_SIZE)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, (size_t)(SCENE_MESSAGE_SIZE - length), format, arguments);
    va_end(arguments);
}

bool reserve_items(const document *doc, void *array, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted <= *capacity)
        return true;
    void *items;
    memcpy(&items, array, sizeof items);
    const size_t grown = wanted + wanted / 2;
    items = realloc(items, grown * item_size);
    if (!items)
        return DOCUMENT_FAIL(doc, 0, "out of memory");
    memcpy(array, &items, sizeof items);
    *capacity = grown;
    return true;
}

void document_free(document *doc)
{
    free(doc->nodes);
    free(doc->text);
}
