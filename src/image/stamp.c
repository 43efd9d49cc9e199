// Turning an image into terrain: the rules that give each pixel a material, applied as one edit.
#include "base/error.h"
#include "base/random.h"
#include "image/image.h"
#include "terrain/edit.h"
#include "world/world.h"

enum {
    NO_RULE = -1,
    MAGENTA = 0xff00ff,
    BLACK = 0x000000,
    WHITE = 0xffffff
};

// A slot of a hash table with linear probing.
typedef struct color_slot {
    rgba color;
    int32_t material; // NO_RULE if the slot is free
} color_slot;

typedef struct stamping {
    const materials *materials;
    const silt_image *image;
    const silt_image *keys; // the mask if there is one, else the image
    silt_stamp stamp;
    rgba air_color; // over PACKED_RGB if there is none
    int32_t by_index[PALETTE_SIZE];
    color_slot *by_color; // null without rules for colours
    size_t color_slots;   // a power of two
} stamping;

static silt_stamp default_stamp(void)
{
    return (silt_stamp){.struct_size = sizeof(silt_stamp),
                        .alpha_threshold = 128,
                        .air_color = SILT_AIR_COLOR_GUESS,
                        .material = SILT_DIRT};
}

void silt_stamp_init(silt_stamp *stamp, size_t size)
{
    const silt_stamp defaults = default_stamp();
    sl_struct_out(stamp, size, &defaults, sizeof defaults);
}

static color_slot *find_slot(const stamping *job, rgba color)
{
    size_t place = scramble(color) & (job->color_slots - 1);
    while (job->by_color[place].material != NO_RULE && job->by_color[place].color != color)
        place = (place + 1) & (job->color_slots - 1);
    return &job->by_color[place];
}

static uint32_t material_at(const stamping *job, size_t place)
{
    const rgba key = image_color(job->keys, place);
    if (job->stamp.mask && key >> ALPHA_SHIFT < job->stamp.alpha_threshold)
        return SILT_AIR;
    int32_t ruled = job->stamp.index_count ? job->by_index[job->keys->pixels[place]] : NO_RULE;
    if (ruled == NO_RULE && job->by_color)
        ruled = find_slot(job, key & PACKED_RGB)->material;
    if (ruled != NO_RULE)
        return (uint32_t)ruled;
    const rgba color = image_color(job->image, place);
    const bool air =
        color >> ALPHA_SHIFT < job->stamp.alpha_threshold || (color & PACKED_RGB) == job->air_color;
    return air ? SILT_AIR : job->stamp.material;
}

static size_t place_of(const stamping *job, cell at)
{
    return (size_t)(at.y - job->stamp.y) * (size_t)job->image->width + (size_t)(at.x - job->stamp.x);
}

static coverage stamp_covers(const void *context, box part)
{
    const stamping *job = context;
    for (int32_t y = part.y0; y < part.y1; y++)
        for (int32_t x = part.x0; x < part.x1; x++)
            if (material_at(job, place_of(job, (cell){x, y})) != SILT_AIR)
                return COVERS_SOME;
    return job->stamp.erase ? COVERS_ALL_ALIKE : COVERS_NOTHING;
}

static void stamp_row(const void *context, cell first, int32_t count, pixel *row)
{
    const stamping *job = context;
    size_t place = place_of(job, first);
    for (int32_t i = 0; i < count; i++, place++) {
        const uint32_t material = material_at(job, place);
        const uint32_t flags = job->materials->defs[material].flags << PACKED_FLAGS_SHIFT;
        if (material != SILT_AIR)
            row[i] = (pixel){(image_color(job->image, place) & PACKED_RGB) | flags, material};
        else if (job->stamp.erase)
            row[i] = (pixel){0, SILT_AIR};
    }
}

static uint32_t guess_air(stamping *job)
{
    job->air_color = MAGENTA;
    const size_t area = image_area(job->image);
    for (size_t place = 0; place < area; place++)
        if (material_at(job, place) == SILT_AIR)
            return SILT_STAMP_PLAIN;
    const rgba corner = image_color(job->image, 0) & PACKED_RGB;
    job->air_color = corner;
    // A rule may have claimed the corner as matter.
    if ((corner == BLACK || corner == WHITE) && material_at(job, 0) == SILT_AIR)
        return corner == BLACK ? SILT_STAMP_BLACK_IS_AIR : SILT_STAMP_WHITE_IS_AIR;
    job->air_color = MAGENTA;
    return SILT_STAMP_NO_AIR;
}

// Of two rules for one key, the first holds.
static void add_color_rule(stamping *job, uint32_t color, uint32_t material)
{
    color_slot *slot = find_slot(job, swap_red_blue(color));
    if (slot->material == NO_RULE)
        *slot = (color_slot){swap_red_blue(color), (int32_t)material};
}

static silt_status tabulate_rules(stamping *job, heap *heap)
{
    const silt_stamp *stamp = &job->stamp;
    for (size_t i = 0; i < PALETTE_SIZE; i++)
        job->by_index[i] = NO_RULE;
    for (uint32_t i = stamp->index_count; i-- > 0;)
        job->by_index[stamp->indices[i].key] = (int32_t)stamp->indices[i].material;

    const size_t count = stamp->color_count + (stamp->palette ? SILT_BUILTIN_MATERIALS : 0);
    if (count == 0)
        return SILT_OK;
    for (job->color_slots = 1; job->color_slots < 2 * count;)
        job->color_slots *= 2;
    job->by_color = sl_alloc(heap, job->color_slots * sizeof *job->by_color);
    if (!job->by_color)
        return FAIL_MEMORY();
    for (size_t i = 0; i < job->color_slots; i++)
        job->by_color[i].material = NO_RULE;
    for (uint32_t i = 0; i < stamp->color_count; i++)
        add_color_rule(job, stamp->colors[i].key, stamp->colors[i].material);
    for (uint32_t id = SILT_AIR + 1; stamp->palette && id < SILT_BUILTIN_MATERIALS; id++)
        add_color_rule(job, job->materials->defs[id].color, id);
    return SILT_OK;
}

static silt_status check_rules(const materials *materials, const char *name, const silt_stamp_rule *rules,
                               uint32_t count, uint32_t largest_key)
{
    if (count > 0 && !rules)
        return FAIL(SILT_ERROR_ARGUMENT, "%s is null, and its count is %u", name, count);
    for (uint32_t i = 0; i < count; i++) {
        TRY(sl_check_range(name, rules[i].key, 0, largest_key));
        TRY(sl_materials_check_id(materials, name, rules[i].material));
    }
    return SILT_OK;
}

static silt_status check_stamp(const stamping *job)
{
    const silt_stamp *stamp = &job->stamp;
    const silt_image *image = job->image, *keys = job->keys;
    TRY(sl_check_point("the stamp's place", (silt_point){stamp->x, stamp->y}));
    TRY(sl_check_range("alpha_threshold", stamp->alpha_threshold, 0, UINT8_MAX));
    TRY(sl_check_range("air_color", stamp->air_color, 0, SILT_AIR_COLOR_GUESS));
    TRY(sl_check_range("palette", stamp->palette, 0, 1));
    TRY(sl_check_range("erase", stamp->erase, 0, 1));
    TRY(sl_materials_check_id(job->materials, "material", stamp->material));
    TRY(check_rules(job->materials, "colors", stamp->colors, stamp->color_count, WHITE));
    TRY(check_rules(job->materials, "indices", stamp->indices, stamp->index_count, PALETTE_SIZE - 1));
    if (keys->width != image->width || keys->height != image->height)
        return FAIL(SILT_ERROR_ARGUMENT, "the mask is %d x %d, and the image is %d x %d", keys->width,
                    keys->height, image->width, image->height);
    if (stamp->index_count > 0 && !keys->indexed)
        return FAIL(SILT_ERROR_ARGUMENT,
                    "indices needs a PNG or BMP with a palette, and the %s has none: use colors",
                    stamp->mask ? "mask" : "image");
    return SILT_OK;
}

static silt_status apply(silt_world *world, stamping *job, uint32_t *notice)
{
    const silt_stamp *stamp = &job->stamp;
    job->air_color = stamp->air_color > WHITE ? stamp->air_color : swap_red_blue(stamp->air_color);
    const uint32_t found = stamp->air_color == SILT_AIR_COLOR_GUESS ? guess_air(job) : SILT_STAMP_PLAIN;
    const box bounds = {stamp->x, stamp->y, stamp->x + job->image->width, stamp->y + job->image->height};
    TRY(sl_terrain_edit(&world->terrain, &(edit){bounds, false, job, stamp_covers, stamp_row}));
    sl_world_after_edit(world);
    if (notice)
        *notice = found;
    return SILT_OK;
}

silt_status silt_terrain_stamp(silt_world *world, const silt_image *image, const silt_stamp *stamp,
                               uint32_t *notice)
{
    REQUIRE(world);
    REQUIRE(image);
    stamping job = {.materials = &world->terrain.materials, .image = image, .stamp = default_stamp()};
    TRY(sl_struct_in("stamp", &job.stamp, sizeof job.stamp, stamp));
    job.keys = job.stamp.mask ? job.stamp.mask : image;
    TRY(check_stamp(&job));
    TRY(tabulate_rules(&job, &world->heap));
    const silt_status status = apply(world, &job, notice);
    sl_free(&world->heap, job.by_color, job.color_slots * sizeof *job.by_color);
    return status;
}
