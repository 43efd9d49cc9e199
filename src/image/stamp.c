// Gives each pixel of an image a material by the rules of a stamp, and hands it on.
#include "image/stamp.h"

#include "base/abi.h"
#include "base/check.h"
#include "base/error.h"
#include "base/random.h"
#include "terrain/edit.h"

enum {
    NO_RULE = -1,
    MAGENTA = 0xff00ff,
    BLACK = 0x000000,
    WHITE = 0xffffff
};

const silt_stamp sl_default_stamp = {.struct_size = sizeof(silt_stamp),
                                     .alpha_threshold = 128,
                                     .air_color = SILT_AIR_COLOR_GUESS,
                                     .material = SILT_DIRT};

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

static silt_status check_stamp(const materials *materials, const silt_image *image, const silt_stamp *stamp)
{
    const silt_image *keys = stamp->mask ? stamp->mask : image;
    TRY(sl_check_point("the stamp's place", (silt_point){stamp->x, stamp->y}));
    TRY(sl_check_range("alpha_threshold", stamp->alpha_threshold, 0, UINT8_MAX));
    TRY(sl_check_range("air_color", stamp->air_color, 0, SILT_AIR_COLOR_GUESS));
    TRY(sl_check_range("palette", stamp->palette, 0, 1));
    TRY(sl_check_range("erase", stamp->erase, 0, 1));
    TRY(sl_materials_check_id(materials, "material", stamp->material));
    TRY(check_rules(materials, "colors", stamp->colors, stamp->color_count, 0xffffff));
    TRY(check_rules(materials, "indices", stamp->indices, stamp->index_count, PALETTE_SIZE - 1));
    if (keys->width != image->width || keys->height != image->height)
        return FAIL(SILT_ERROR_ARGUMENT, "the mask is %d x %d, and the image is %d x %d", keys->width,
                    keys->height, image->width, image->height);
    if (stamp->index_count > 0 && !keys->indexed)
        return FAIL(SILT_ERROR_ARGUMENT,
                    "indices needs an image with a palette, and the %s has none: use colors",
                    stamp->mask ? "mask" : "image");
    return SILT_OK;
}

silt_status sl_read_stamp(const materials *materials, const silt_image *image, const silt_stamp *given,
                          silt_stamp *stamp)
{
    *stamp = sl_default_stamp;
    TRY(sl_struct_in("stamp", stamp, sizeof *stamp, given));
    return check_stamp(materials, image, stamp);
}

// A slot of a hash table with linear probing.
typedef struct color_slot {
    rgba color;
    int32_t material; // This is NO_RULE if the slot is free.
} color_slot;

typedef struct stamp_job {
    const materials *materials;
    const silt_image *image;
    const silt_image *keys; // Rules are looked up in this: the mask if there is one, and otherwise the image.
    silt_stamp stamp;
    rgba air_color; // This is above PACKED_RGB, and so matches no pixel, if no colour is air.
    int32_t by_index[PALETTE_SIZE];
    color_slot *by_color; // This is null if there are no colour rules.
    size_t color_slots;   // The table's size, which is a power of two.
} stamp_job;

static color_slot *find_slot(const stamp_job *job, rgba color)
{
    size_t index = hash_mix(color) & (job->color_slots - 1);
    while (job->by_color[index].material != NO_RULE && job->by_color[index].color != color)
        index = (index + 1) & (job->color_slots - 1);
    return &job->by_color[index];
}

static uint32_t material_at(const stamp_job *job, size_t index)
{
    const rgba key = image_color(job->keys, index);
    if (job->stamp.mask && (key >> ALPHA_SHIFT) < job->stamp.alpha_threshold)
        return SILT_AIR;
    int32_t rule_material = job->stamp.index_count ? job->by_index[job->keys->pixels[index]] : NO_RULE;
    if (rule_material == NO_RULE && job->by_color)
        rule_material = find_slot(job, key & PACKED_RGB)->material;
    if (rule_material != NO_RULE)
        return (uint32_t)rule_material;
    const rgba color = image_color(job->image, index);
    const bool air =
        (color >> ALPHA_SHIFT) < job->stamp.alpha_threshold || (color & PACKED_RGB) == job->air_color;
    return air ? SILT_AIR : job->stamp.material;
}

static size_t image_index(const stamp_job *job, cell at)
{
    return (size_t)(at.y - job->stamp.y) * (size_t)job->image->width + (size_t)(at.x - job->stamp.x);
}

static coverage stamp_covers(const void *context, box part)
{
    const stamp_job *job = context;
    for (int32_t y = part.y0; y < part.y1; y++)
        for (int32_t x = part.x0; x < part.x1; x++)
            if (material_at(job, image_index(job, (cell){x, y})) != SILT_AIR)
                return COVERS_SOME;
    return job->stamp.erase ? COVERS_ALL_ALIKE : COVERS_NOTHING;
}

static void stamp_row(const void *context, cell first, int32_t count, pixel *row)
{
    const stamp_job *job = context;
    size_t index = image_index(job, first);
    for (int32_t i = 0; i < count; i++, index++) {
        const uint32_t material = material_at(job, index);
        const uint32_t flags = job->materials->defs[material].flags << PACKED_FLAGS_SHIFT;
        if (material != SILT_AIR)
            row[i] = (pixel){(image_color(job->image, index) & PACKED_RGB) | flags, material};
        else if (job->stamp.erase)
            row[i] = (pixel){0, SILT_AIR};
    }
}

// Chooses `air_color` for SILT_AIR_COLOR_GUESS, and returns the notice for the user.
static uint32_t guess_air(stamp_job *job)
{
    job->air_color = MAGENTA;
    const size_t area = image_area(job->image);
    for (size_t index = 0; index < area; index++)
        if (material_at(job, index) == SILT_AIR)
            return SILT_STAMP_PLAIN;
    const rgba corner = image_color(job->image, 0) & PACKED_RGB;
    job->air_color = corner;
    // A rule may give the corner's colour a material, and then it is not the background.
    if ((corner == BLACK || corner == WHITE) && material_at(job, 0) == SILT_AIR)
        return corner == BLACK ? SILT_STAMP_BLACK_IS_AIR : SILT_STAMP_WHITE_IS_AIR;
    job->air_color = MAGENTA;
    return SILT_STAMP_NO_AIR;
}

// If two rules have the same key, the first one applies.
static void add_color_rule(stamp_job *job, uint32_t color, uint32_t material)
{
    color_slot *slot = find_slot(job, swap_red_blue(color));
    if (slot->material == NO_RULE)
        *slot = (color_slot){swap_red_blue(color), (int32_t)material};
}

static silt_status build_rule_tables(stamp_job *job, heap *heap)
{
    const silt_stamp *stamp = &job->stamp;
    for (size_t i = 0; i < PALETTE_SIZE; i++)
        job->by_index[i] = NO_RULE;
    for (uint32_t i = stamp->index_count; i-- > 0;)
        job->by_index[stamp->indices[i].key] = (int32_t)stamp->indices[i].material;

    const size_t count = stamp->color_count + (stamp->palette ? SILT_BUILTIN_MATERIALS : 0);
    if (count == 0)
        return SILT_OK;
    // The table is kept at most half full, so that probes are short.
    job->color_slots = 1;
    while (job->color_slots < 2 * count)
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

// Sets `air_color`, and returns the notice for the user.
static uint32_t choose_air(stamp_job *job)
{
    const uint32_t given = job->stamp.air_color;
    job->air_color = given > WHITE ? given : swap_red_blue(given);
    return given == SILT_AIR_COLOR_GUESS ? guess_air(job) : SILT_STAMP_PLAIN;
}

static silt_status apply(terrain *terrain, stamp_job *job, uint32_t *notice)
{
    const silt_stamp *stamp = &job->stamp;
    const uint32_t found = choose_air(job);
    const box bounds = {stamp->x, stamp->y, stamp->x + job->image->width, stamp->y + job->image->height};
    TRY(sl_terrain_edit(
        terrain,
        &(edit){
            .bounds = bounds, .context = job, .covers = stamp_covers, .rewrite = stamp_row, .loads = true}));
    if (notice)
        *notice = found;
    return SILT_OK;
}

silt_status sl_image_stamp(terrain *terrain, heap *heap, const silt_image *image, const silt_stamp *stamp,
                           uint32_t *notice)
{
    stamp_job job = {.materials = &terrain->materials,
                     .image = image,
                     .keys = stamp->mask ? stamp->mask : image,
                     .stamp = *stamp};
    TRY(build_rule_tables(&job, heap));
    const silt_status status = apply(terrain, &job, notice);
    sl_free(heap, job.by_color, job.color_slots * sizeof *job.by_color);
    return status;
}

silt_status sl_image_convert(const materials *materials, heap *heap, const silt_image *image,
                             const silt_stamp *stamp, pixel_sink *take, void *context)
{
    stamp_job job = {
        .materials = materials, .image = image, .keys = stamp->mask ? stamp->mask : image, .stamp = *stamp};
    job.stamp.x = job.stamp.y = 0;
    TRY(build_rule_tables(&job, heap));
    choose_air(&job);
    bool taken = true;
    for (int32_t y = 0; taken && y < image->height; y++) {
        for (int32_t x = 0; taken && x < image->width; x++) {
            pixel value = {0, SILT_AIR};
            stamp_row(&job, (cell){x, y}, 1, &value);
            taken = take(context, (cell){x, y}, value);
        }
    }
    sl_free(heap, job.by_color, job.color_slots * sizeof *job.by_color);
    return taken ? SILT_OK : FAIL_MEMORY();
}
