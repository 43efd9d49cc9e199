// Making edits so that they can be undone while the world runs on.
//
// Only the pixels that an edit changed are kept. Putting whole rectangles back would also rewind, and so
// duplicate, the sand and water that have moved through them since.
#include "history.h"

enum {
    MAX_BYTES = 256 << 20 // past this, the oldest half is forgotten
};

typedef struct pixel_change {
    uint32_t offset; // in the entry's rectangle
    silt_pixel before;
    uint8_t material_after;
} pixel_change;

typedef enum entry_kind {
    PIXELS_CHANGED,
    BODY_CREATED,
    BODY_CHANGED,
    BODY_DESTROYED
} entry_kind;

struct history_entry {
    entry_kind kind;
    uint32_t stroke;
    silt_rect rect;
    pixel_change *changes;
    size_t change_count;
    silt_body body;
    silt_body_def def;
};

static size_t bytes_of(const history_entry *entry)
{
    return sizeof *entry + entry->change_count * sizeof(pixel_change);
}

static void forget(history *history, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        history->bytes -= bytes_of(&history->entries[i]);
        free(history->entries[i].changes);
    }
    if (end < history->count)
        memmove(&history->entries[first], &history->entries[end],
                (history->count - end) * sizeof(history_entry));
    history->count -= end - first;
}

// Without memory the edit stands, but cannot be undone.
static void remember(history *history, history_entry entry)
{
    if (history->bytes > MAX_BYTES)
        forget(history, 0, history->count / 2);
    history_entry *entries =
        with_room(history->entries, &history->capacity, history->count + 1, sizeof entry);
    if (!entries) {
        free(entry.changes);
        return;
    }
    entry.stroke = history->stroke;
    history->entries = entries;
    history->entries[history->count++] = entry;
    history->bytes += bytes_of(&entry);
}

static size_t pitch_of(silt_rect rect)
{
    return (size_t)rect.width * sizeof(silt_pixel);
}

// Gives null if there is no memory.
static silt_pixel *copy_of(const silt_world *world, silt_rect rect)
{
    silt_pixel *pixels = calloc((size_t)rect.height, pitch_of(rect));
    if (pixels)
        silt_terrain_read(world, rect, pixels, pitch_of(rect));
    return pixels;
}

static void remember_changes(history *history, silt_rect rect, const silt_pixel *before,
                             const silt_pixel *after)
{
    const uint32_t area = (uint32_t)(rect.width * rect.height);
    size_t count = 0;
    for (uint32_t i = 0; i < area; i++)
        count += memcmp(&before[i], &after[i], sizeof(silt_pixel)) != 0;
    pixel_change *changes = count ? calloc(count, sizeof *changes) : NULL;
    if (!changes)
        return;
    count = 0;
    for (uint32_t i = 0; i < area; i++)
        if (memcmp(&before[i], &after[i], sizeof(silt_pixel)) != 0)
            changes[count++] = (pixel_change){i, before[i], after[i].material};
    remember(history,
             (history_entry){PIXELS_CHANGED, .rect = rect, .changes = changes, .change_count = count});
}

silt_status history_dab(history *history, silt_world *world, silt_point centre, float radius,
                        const silt_brush *brush)
{
    const int32_t side = 2 * (int32_t)ceilf(radius) + 1;
    const silt_rect rect = {(int32_t)floor(centre.x - radius), (int32_t)floor(centre.y - radius), side, side};
    silt_pixel *before = copy_of(world, rect);
    const silt_status status = brush ? silt_terrain_paint_circle(world, centre, radius, brush)
                                     : silt_terrain_dig(world, centre, radius);
    silt_pixel *after = copy_of(world, rect);
    if (before && after)
        remember_changes(history, rect, before, after);
    free(before);
    free(after);
    return status;
}

silt_status history_create_body(history *history, silt_world *world, const silt_body_def *def)
{
    history_entry entry = {.kind = BODY_CREATED};
    const silt_status status = silt_body_create(world, def, &entry.body);
    if (status == SILT_OK)
        remember(history, entry);
    return status;
}

static silt_status remember_body(history *history, const silt_world *world, silt_body body, entry_kind kind)
{
    history_entry entry = {.kind = kind, .body = body};
    const silt_status status = silt_body_get_def(world, body, &entry.def, sizeof entry.def);
    if (status == SILT_OK)
        remember(history, entry);
    return status;
}

silt_status history_destroy_body(history *history, silt_world *world, silt_body body)
{
    const silt_status status = remember_body(history, world, body, BODY_DESTROYED);
    return status == SILT_OK ? silt_body_destroy(world, body) : status;
}

silt_status history_keep_body(history *history, const silt_world *world, silt_body body)
{
    return remember_body(history, world, body, BODY_CHANGED);
}

static silt_status restore_pixels(const history_entry *entry, silt_world *world)
{
    silt_pixel *pixels = copy_of(world, entry->rect);
    if (!pixels)
        return SILT_ERROR_MEMORY;
    for (size_t i = 0; i < entry->change_count; i++) {
        const pixel_change *change = &entry->changes[i];
        // Where the paint has run off and other matter has come, there is nothing to take back.
        if (change->before.material != SILT_AIR || pixels[change->offset].material == change->material_after)
            pixels[change->offset] = change->before;
    }
    const silt_status status = silt_terrain_write(world, entry->rect, pixels, pitch_of(entry->rect));
    free(pixels);
    return status;
}

// The body comes back under a new id, which the earlier entries about it must learn.
static silt_status revive_body(history *history, const history_entry *entry, silt_world *world)
{
    const silt_body dead = entry->body;
    silt_body revived = 0;
    const silt_status status = silt_body_create(world, &entry->def, &revived);
    for (size_t i = 0; status == SILT_OK && i < history->count; i++)
        if (history->entries[i].body == dead)
            history->entries[i].body = revived;
    return status;
}

static silt_status undo_entry(history *history, const history_entry *entry, silt_world *world)
{
    if (entry->kind == PIXELS_CHANGED)
        return restore_pixels(entry, world);
    if (entry->kind == BODY_DESTROYED)
        return revive_body(history, entry, world);
    if (!silt_body_exists(world, entry->body))
        return SILT_OK; // it left by an open edge
    return entry->kind == BODY_CREATED ? silt_body_destroy(world, entry->body)
                                       : silt_body_set_def(world, entry->body, &entry->def);
}

silt_status history_undo(history *history, silt_world *world)
{
    const uint32_t stroke = history->count ? history->entries[history->count - 1].stroke : 0;
    while (history->count > 0 && history->entries[history->count - 1].stroke == stroke) {
        const silt_status status = undo_entry(history, &history->entries[history->count - 1], world);
        if (status != SILT_OK)
            return status;
        forget(history, history->count - 1, history->count);
    }
    return SILT_OK;
}

void history_clear(history *history)
{
    forget(history, 0, history->count);
    free(history->entries);
    *history = (struct history){0};
}
