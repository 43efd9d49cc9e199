// Collecting changes in a draft, splitting the result, and sharing the body's joints among the pieces.
#include "coupling/destruction/damage.h"

#include "base/sort.h"
#include "bodies/shapes/reshape.h"
#include "coupling/destruction/fragments.h"
#include "coupling/destruction/notices.h"
#include "coupling/displace.h"

#include <string.h>

enum {
    // In px. It exceeds the slack in a shape's bounds, so the list does not depend on how the bodies are
    // sorted.
    SEARCH_MARGIN = 3
};

typedef struct listing {
    const bodies *bodies;
    box pixels;
    slot_list *list;
} listing;

static bool list_body(void *context, const body *body)
{
    const listing *listing = context;
    if (!is_destructible(body))
        return true;
    const pose pose = pose_of(listing->bodies, body);
    return box_is_empty(box_intersect(pose_bounds(&pose), listing->pixels)) ||
           ARRAY_PUSH(listing->bodies->heap, *listing->list, body->slot);
}

bool sl_list_destructible(const coupling *coupling, box pixels, slot_list *list)
{
    list->count = 0;
    if (coupling->bodies->shapes.count == 0)
        return true;
    const bool listed = sl_bodies_visit(coupling->bodies, box_grow(pixels, SEARCH_MARGIN), list_body,
                                        &(listing){coupling->bodies, pixels, list});
    sl_sort_numbers(list->at, list->count);
    return listed;
}

// Collecting

void sl_damage_begin(damage *damage, coupling *coupling, uint32_t slot)
{
    // The draft is large, so it is not set up until a pixel changes.
    damage->coupling = coupling;
    damage->slot = slot;
    damage->body = *bodies_at(coupling->bodies, slot);
    damage->pose = pose_of(coupling->bodies, &damage->body);
    memset(&damage->chips, 0, sizeof damage->chips);
    damage->changed = damage->failed = false;
}

void sl_damage_set(damage *damage, cell at, pixel value)
{
    if (!damage->changed) {
        damage->draft = (shape_draft){.pool = &damage->coupling->bodies->shapes.pool};
        sl_draft_copy(&damage->draft, damage->pose.shape);
        damage->changed = true;
    }
    damage->failed = damage->failed || !sl_draft_set(&damage->draft, at, value);
}

bool sl_damage_chip(damage *damage, cell at, pixel value, vec kick)
{
    if (damage->chips.count >= debris_room(damage->coupling))
        return false;
    const position place = picture_pixel_center(&damage->pose, at);
    const vec velocity = vec_add(body_velocity_at(&damage->body, position_sub(place, damage->body.at)), kick);
    damage->failed =
        damage->failed || !ARRAY_PUSH(damage->coupling->heap, damage->chips, (chip){place, velocity, value});
    return true;
}

void sl_damage_light_fuse(damage *damage, cell at, uint32_t material)
{
    coupling *coupling = damage->coupling;
    const fuse lit = {position_pixel(picture_pixel_center(&damage->pose, at)),
                      coupling->terrain->materials.defs[material].blast_radius, material};
    damage->failed |= !ARRAY_PUSH(coupling->heap, coupling->destruction.fuses, lit);
}

// Splitting

typedef struct fragment {
    shape *shape;
    uint32_t slot; // once it is a body
} fragment;

// All that a damaged shape becomes. It is prepared in full before the world changes.
typedef struct breakup {
    damage *damage;
    shape *cut;  // the shape with its changes, before it is split; null if nothing is left
    shape *rest; // what remains the body, or null
    ARRAY(fragment) fragments;
    bool stuck; // a piece stays part of the body, because the world can hold no more
} breakup;

static void read_shape(const void *shape, cell tile, uint64_t rows[TILE])
{
    for (int32_t y = 0; y < TILE; y++)
        rows[y] = shape_word(shape, tile.x, tile.y * TILE + y);
}

static bool find_loose_pieces(piece_search *search, const shape *old, const shape *cut)
{
    sl_search_begin(search, (ground_source){cut, read_shape, .max_pixels = UINT32_MAX});
    for (cell at = {0, old->tile_bounds.y0}; at.y < old->tile_bounds.y1; at.y++) {
        for (at.x = old->tile_bounds.x0; at.x < old->tile_bounds.x1; at.x++) {
            if (shape_tile_at(old, at) == shape_tile_at(cut, at))
                continue;
            uint64_t had[TILE];
            read_shape(old, at, had);
            sl_search_seed(search, at, had, NULL);
        }
    }
    return sl_search_run(search);
}

static bool is_crumb(const damage *damage, uint32_t pixel_count)
{
    return pixel_count < damage->coupling->config->crumb_size &&
           damage->chips.count + pixel_count <= debris_room(damage->coupling);
}

static void crumble_tile(const breakup *job, const shape *from, cell tile, const uint64_t rows[TILE])
{
    for (int32_t y = 0; y < TILE; y++) {
        EACH_BIT (x, rows[y]) {
            const cell at = {tile.x * TILE + x, tile.y * TILE + y};
            (void)sl_damage_chip(job->damage, at, shape_pixel(from, at), (vec){0, 0});
        }
    }
}

static bool finish_draft(damage *damage, shape **made)
{
    const bool finished =
        !damage->failed && sl_draft_finish(&damage->draft, &damage->coupling->terrain->materials,
                                           damage->pose.shape->mass.uniform, made);
    sl_draft_free(&damage->draft);
    return finished;
}

static bool make_fragment(breakup *job, const piece_tile *tiles, uint32_t count)
{
    damage *damage = job->damage;
    for (uint32_t i = 0; i < count && !damage->failed; i++)
        damage->failed = !sl_draft_copy_masked(&damage->draft, job->cut, tiles[i].at, tiles[i].rows);
    damage->failed |= !ARRAY_RESERVE(damage->coupling->heap, job->fragments, job->fragments.count + 1);
    shape *made = NULL;
    if (!finish_draft(damage, &made))
        return false;
    job->fragments.at[job->fragments.count++] = (fragment){made, NO_SLOT};
    return true;
}

// Makes a fragment or debris of each loose piece. Those that stay are emptied in the search's list.
static bool break_off_pieces(breakup *job, const piece_search *search)
{
    const bodies *bodies = job->damage->coupling->bodies;
    for (uint32_t i = 0; i < search->pieces.count; i++) {
        piece *piece = &search->pieces.at[i];
        const piece_tile *tiles = search->piece_tiles.at + piece->tiles.first;
        const uint32_t count = piece->tiles.end - piece->tiles.first;
        if (is_crumb(job->damage, piece->pixel_count)) {
            for (uint32_t t = 0; t < count; t++)
                crumble_tile(job, job->cut, tiles[t].at, tiles[t].rows);
        } else if (bodies->count + job->fragments.count == SILT_MAX_BODIES) {
            piece->tiles.end = piece->tiles.first;
            job->stuck = true;
        } else if (!make_fragment(job, tiles, count)) {
            return false;
        }
    }
    return true;
}

static bool make_rest(breakup *job, const piece_search *search)
{
    damage *damage = job->damage;
    if (search->pieces.count == 0) {
        job->rest = shape_retain(job->cut);
        return true;
    }
    sl_draft_copy(&damage->draft, job->cut);
    for (uint32_t i = 0; i < search->pieces.count; i++) {
        for (uint32_t t = search->pieces.at[i].tiles.first; t < search->pieces.at[i].tiles.end; t++) {
            const piece_tile *tile = &search->piece_tiles.at[t];
            for (int32_t y = 0; y < TILE; y++)
                EACH_BIT (x, tile->rows[y])
                    sl_damage_set(damage, (cell){tile->at.x * TILE + x, tile->at.y * TILE + y}, (pixel){0});
        }
    }
    return finish_draft(damage, &job->rest);
}

static void crumble_rest(breakup *job)
{
    const box tiles = job->rest->tile_bounds;
    for (cell at = {0, tiles.y0}; at.y < tiles.y1; at.y++) {
        for (at.x = tiles.x0; at.x < tiles.x1; at.x++) {
            uint64_t rows[TILE];
            read_shape(job->rest, at, rows);
            crumble_tile(job, job->rest, at, rows);
        }
    }
    sl_shape_release(job->damage->draft.pool, job->rest);
    job->rest = NULL;
}

static bool prepare(breakup *job)
{
    damage *damage = job->damage;
    coupling *coupling = damage->coupling;
    piece_search *search = &coupling->destruction.search;
    if (!finish_draft(damage, &job->cut))
        return false;
    if (job->cut && job->cut->pixel_count == damage->pose.shape->pixel_count) {
        job->rest = shape_retain(job->cut);
    } else if (job->cut) {
        if (!find_loose_pieces(search, damage->pose.shape, job->cut) || !break_off_pieces(job, search) ||
            !make_rest(job, search))
            return false;
        if (job->rest && is_crumb(damage, job->rest->pixel_count))
            crumble_rest(job);
    }
    return !damage->failed && sl_reserve_pieces(coupling, job->fragments.count) &&
           sl_reserve_notices(coupling, job->fragments.count + 2) &&
           (damage->chips.count == 0 || sl_particles_reserve(coupling->particles, damage->chips.count));
}

// Applying

static cell nearest_pixel(const shape *shape, vec point)
{
    const cell own = {floor_i(point.x), floor_i(point.y)};
    if (shape_has(shape, own))
        return own;
    cell best = own;
    float least = INFINITY;
    for (int32_t y = shape->bounds.y0; y < shape->bounds.y1; y++) {
        const float down = square((float)y + 0.5F - point.y);
        for (int32_t column = shape->tile_bounds.x0; column < shape->tile_bounds.x1 && down < least;
             column++) {
            // Within a word, only the first pixel on each side of the point can be the nearest.
            const uint64_t row = shape_word(shape, column, y),
                           left = row & bit_span(0, own.x - column * TILE);
            const uint64_t right = row & ~left;
            EACH_BIT (x, (left ? bit(highest_bit(left)) : 0) | (right & -right)) {
                const float distance = down + square((float)(column * TILE + x) + 0.5F - point.x);
                if (distance < least) {
                    least = distance;
                    best = (cell){column * TILE + x, y};
                }
            }
        }
    }
    return best;
}

static const fragment *fragment_with(const breakup *job, cell at)
{
    for (uint32_t i = 0; i < job->fragments.count; i++)
        if (shape_has(job->fragments.at[i].shape, at))
            return &job->fragments.at[i];
    return NULL;
}

static void share_joint(const breakup *job, uint32_t index, int end)
{
    coupling *coupling = job->damage->coupling;
    bodies *bodies = coupling->bodies;
    const shape *old = job->damage->pose.shape;
    joint moved = bodies->components.joints.at[index];
    const vec anchor = vec_add(moved.offsets[end], old->mass.center);
    const cell at = nearest_pixel(old, anchor);
    if (job->rest && shape_has(job->rest, at))
        return;
    const fragment *heir = fragment_with(job, at);
    if (heir) {
        moved.ends[end] = heir->slot;
        moved.offsets[end] = vec_clamp(vec_sub(anchor, heir->shape->mass.center), MAX_JOINT_OFFSET);
        sl_joint_redefine(bodies, index, &moved);
        return;
    }
    notice broken = sl_notice_about(bodies, SILT_EVENT_JOINT_BROKEN, moved.ends[0], moved.ends[1]);
    broken.joint = joint_id(&bodies->components, index);
    sl_notify(coupling, broken);
    sl_joint_destroy(bodies, index);
}

static void share_joints(const breakup *job)
{
    const bodies *bodies = job->damage->coupling->bodies;
    for (uint32_t link = bodies->cold.at[job->damage->slot].joints, next; link != 0; link = next) {
        const joint *joint = &bodies->components.joints.at[link - 1];
        const int end = joint->ends[0] != job->damage->slot;
        next = joint->next[end];
        share_joint(job, link - 1, end);
    }
}

static void apply(const breakup *job)
{
    const damage *damage = job->damage;
    coupling *coupling = damage->coupling;
    bodies *bodies = coupling->bodies;
    const bool fallen = sl_mark_find(&bodies->components.fallen, damage->slot);
    for (uint32_t i = 0; i < damage->chips.count; i++)
        sl_add_debris(coupling, damage->chips.at[i].at, damage->chips.at[i].velocity,
                      damage->chips.at[i].value);
    for (uint32_t i = 0; i < job->fragments.count; i++) {
        fragment *piece = &job->fragments.at[i];
        piece->slot = sl_create_piece(coupling, sl_describe_piece(bodies, damage->slot, piece->shape),
                                      piece->shape, fallen);
        sl_notify_about(coupling, SILT_EVENT_SPLIT, piece->slot, damage->slot);
    }
    if (job->stuck)
        sl_notify_about(coupling, SILT_EVENT_PIECE_STUCK, damage->slot, NO_SLOT);
    if (!job->rest || job->rest->pixel_count < damage->pose.shape->pixel_count) {
        sl_note_departure(coupling, damage->slot);
        share_joints(job);
    }
    if (job->rest) {
        sl_bodies_reshape(bodies, damage->slot, job->rest);
    } else {
        sl_notify_about(coupling, SILT_EVENT_DESTROYED, damage->slot, NO_SLOT);
        sl_bodies_destroy(bodies, damage->slot);
    }
}

bool sl_damage_end(damage *damage)
{
    heap *heap = damage->coupling->heap;
    bool whole = !damage->failed;
    if (damage->changed) {
        breakup job = {.damage = damage};
        whole = prepare(&job);
        if (whole)
            apply(&job);
        for (uint32_t i = 0; i < job.fragments.count; i++)
            sl_shape_release(damage->draft.pool, job.fragments.at[i].shape);
        sl_shape_release(damage->draft.pool, job.cut);
        sl_shape_release(damage->draft.pool, job.rest);
        ARRAY_FREE(heap, job.fragments);
    }
    ARRAY_FREE(heap, damage->chips);
    return whole;
}
