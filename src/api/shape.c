// The public functions of shape.h.
#include "api/body_arguments.h"
#include "bodies/shapes/draft.h"
#include "bodies/shapes/pose.h"
#include "bodies/store/body_def.h"
#include "image/stamp.h"
#include "world/body_edit.h"

static const silt_shape_def DEFAULT_SHAPE = {.struct_size = sizeof(silt_shape_def),
                                             .width = 16,
                                             .height = 16,
                                             .material = SILT_WOOD,
                                             .color = SILT_SHAPE_MATERIAL_COLOR};

void silt_shape_def_init(silt_shape_def *def, size_t size)
{
    sl_struct_out(def, size, &DEFAULT_SHAPE, sizeof DEFAULT_SHAPE);
}

static silt_status read_shape_def(const silt_world *world, const silt_shape_def *given, silt_shape_def *def)
{
    *def = DEFAULT_SHAPE;
    TRY(sl_struct_in("shape", def, sizeof *def, given));
    if (def->image && def->pixels)
        return FAIL(SILT_ERROR_ARGUMENT, "a shape has either an image or pixels, and not both");
    if (def->image) {
        def->width = def->image->width;
        def->height = def->image->height;
    }
    if (def->width < 1 || def->height < 1)
        return FAIL(SILT_ERROR_ARGUMENT, "the shape is empty: it is %d x %d px", def->width, def->height);
    if (def->width > SILT_MAX_SHAPE_SIZE || def->height > SILT_MAX_SHAPE_SIZE)
        return FAIL(SILT_ERROR_LIMIT, "the shape is %d x %d px, and may be at most %d px a side", def->width,
                    def->height, SILT_MAX_SHAPE_SIZE);
    if (def->density != 0)
        TRY(sl_check_range("density", def->density, MIN_BODY_DENSITY, MAX_BODY_DENSITY));
    if (def->pitch == 0)
        def->pitch = (size_t)def->width * sizeof *def->pixels;
    if (def->pixels)
        TRY(sl_check_pitch(def->pitch, def->width, sizeof *def->pixels));
    TRY(sl_check_range("color", def->color, 0, SILT_SHAPE_MATERIAL_COLOR));
    return sl_materials_check_id(&world->terrain.materials, "material", def->material);
}

static pixel defined_pixel(const materials *materials, const silt_shape_def *def, cell at)
{
    if (def->pixels) {
        const silt_pixel *row = (const silt_pixel *)((const char *)def->pixels + (size_t)at.y * def->pitch);
        const silt_pixel given = row[at.x];
        return (pixel){rgba_of(given.r, given.g, given.b, given.flags), given.material};
    }
    pixel made = sl_material_pixel(materials, def->material, at);
    if (def->color != SILT_SHAPE_MATERIAL_COLOR)
        made.packed_color = (made.packed_color & ~(uint32_t)PACKED_RGB) | swap_red_blue(def->color);
    return made;
}

static bool draft_pixel(void *draft, cell at, pixel value)
{
    return sl_draft_set(draft, at, value);
}

static silt_status fill_draft(silt_world *world, const silt_shape_def *def, shape_draft *draft)
{
    const materials *materials = &world->terrain.materials;
    if (def->image) {
        silt_stamp plain = sl_default_stamp, stamp;
        plain.material = def->material;
        TRY(sl_read_stamp(materials, def->image, def->stamp ? def->stamp : &plain, &stamp));
        return sl_image_convert(materials, &world->heap, def->image, &stamp, draft_pixel, draft);
    }
    for (int32_t y = 0; y < def->height; y++) {
        for (int32_t x = 0; x < def->width; x++) {
            const pixel value = defined_pixel(materials, def, (cell){x, y});
            TRY(sl_materials_check_id(materials, "a pixel's material", value.material));
            if (!sl_draft_set(draft, (cell){x, y}, value))
                return FAIL_MEMORY();
        }
    }
    return SILT_OK;
}

// Gives null in `made` if all of the pixels are air.
static silt_status make_shape(silt_world *world, const silt_shape_def *def, shape **made)
{
    shape_draft draft = {.pool = &world->bodies.shapes.pool};
    silt_status status = fill_draft(world, def, &draft);
    if (status == SILT_OK && !sl_draft_finish(&draft, &world->terrain.materials, def->density != 0, made))
        status = FAIL_MEMORY();
    sl_draft_free(&draft);
    return status;
}

static silt_status add_body(silt_world *world, silt_body_def def, const silt_shape_def *source, shape *shape,
                            silt_body *body)
{
    body_needs needs = {.shapes = 1};
    needs_add(&needs, &def);
    if (!sl_world_reserve_bodies(world, &needs) || !sl_bodies_reserve_slots(&world->bodies, 1))
        return FAIL_MEMORY();
    const vec offset =
        vec_sub(shape->mass.center, (vec){(float)source->width / 2, (float)source->height / 2});
    def.position = position_to_point(
        position_add(position_from_point(def.position), vec_rotate(offset, vec_from_angle(def.angle))));
    def.density = shape->mass.uniform ? source->density : max_f(shape->mass.density, MIN_BODY_DENSITY);
    const uint32_t slot = sl_world_create_shape(world, &def, shape);
    if (body)
        *body = bodies_id(&world->bodies, slot);
    sl_world_after_body_edits(world);
    return SILT_OK;
}

silt_status silt_shape_create(silt_world *world, const silt_body_def *def, const silt_shape_def *shape,
                              silt_body *body)
{
    ENTER(world);
    if (world->bodies.count == SILT_MAX_BODIES)
        return FAIL(SILT_ERROR_LIMIT, "a world holds at most %d bodies", SILT_MAX_BODIES);
    silt_body_def whole;
    silt_shape_def source;
    struct shape *made = NULL;
    TRY(sl_read_body_def(world, def, NULL, true, &whole));
    TRY(read_shape_def(world, shape, &source));
    TRY(make_shape(world, &source, &made));
    if (!made)
        return FAIL(SILT_ERROR_ARGUMENT, "the shape is empty: all of its pixels are air");
    const silt_status status = add_body(world, whole, &source, made, body);
    sl_shape_release(&world->bodies.shapes.pool, made);
    return status;
}

bool silt_body_is_shape(const silt_world *world, silt_body body)
{
    return world && bodies_shape(&world->bodies, bodies_slot(&world->bodies, body));
}

static silt_status find_shape(const silt_world *world, silt_body body, uint32_t *slot)
{
    TRY(sl_find_body(world, body, slot));
    return bodies_shape(&world->bodies, *slot)
               ? SILT_OK
               : FAIL(SILT_ERROR_ARGUMENT, "the body is a circle, not a shape");
}

static void state_out(const bodies *bodies, uint32_t slot, silt_shape_state *states, size_t stride,
                      size_t index)
{
    const body *body = bodies_at(bodies, slot);
    const pose pose = pose_of(bodies, body);
    const box bounds = pose.shape->bounds;
    const silt_shape_state state = {
        .id = bodies_id(bodies, slot),
        .user_data = bodies->cold.at[slot].user_data,
        .key = pose.shape->hash,
        .origin = position_to_point(picture_to_world(&pose, (vec){0, 0})),
        .angle = body->angle,
        .pixel_count = pose.shape->pixel_count,
        .bounds = {bounds.x0, bounds.y0, bounds.x1 - bounds.x0, bounds.y1 - bounds.y0},
        .center = pose.shape->mass.center,
    };
    sl_record_out(states, stride, index, &state, sizeof state);
}

silt_status silt_shape_get(const silt_world *world, silt_body body, silt_shape_state *state, size_t size)
{
    ENTER(world);
    uint32_t slot;
    TRY(sl_check_buffer(state, size, 1, 1));
    TRY(find_shape(world, body, &slot));
    state_out(&world->bodies, slot, state, size, 0);
    return SILT_OK;
}

silt_status silt_shapes_get_all(const silt_world *world, silt_shape_state *states, size_t stride,
                                uint32_t capacity, uint32_t *count)
{
    ENTER(world);
    REQUIRE(count);
    *count = world->bodies.shapes.count;
    TRY(sl_check_buffer(states, stride, capacity, *count));
    for (uint32_t slot = 0, index = 0; index < world->bodies.shapes.count; slot++)
        if (bodies_shape(&world->bodies, slot))
            state_out(&world->bodies, slot, states, stride, index++);
    return SILT_OK;
}

// Both kinds of pixel start with the bytes R, G and B, so `pixel_size` says which is wanted.
static silt_status read_picture(const silt_world *world, silt_body body, silt_rect rect, uint8_t *pixels,
                                size_t pitch, size_t pixel_size)
{
    REQUIRE(world);
    REQUIRE(pixels);
    uint32_t slot;
    TRY(find_shape(world, body, &slot));
    TRY(sl_check_rect(rect));
    TRY(sl_check_pitch(pitch, rect.width, pixel_size));
    const shape *shape = bodies_shape(&world->bodies, slot);
    for (int32_t y = 0; y < rect.height; y++) {
        for (int32_t x = 0; x < rect.width; x++) {
            const pixel value = shape_pixel(shape, (cell){rect.x + x, rect.y + y});
            const uint32_t color = value.packed_color;
            silt_pixel out = {(uint8_t)color, (uint8_t)(color >> 8), (uint8_t)(color >> 16),
                              (uint8_t)(color >> PACKED_FLAGS_SHIFT), (uint8_t)value.material};
            if (pixel_size == RGBA_SIZE)
                out.flags = value.material == SILT_AIR ? 0 : UINT8_MAX;
            memcpy(pixels + (size_t)y * pitch + (size_t)x * pixel_size, &out, pixel_size);
        }
    }
    return SILT_OK;
}

silt_status silt_shape_read(const silt_world *world, silt_body body, silt_rect rect, silt_pixel *pixels,
                            size_t pitch)
{
    return read_picture(world, body, rect, (uint8_t *)pixels, pitch, sizeof *pixels);
}

silt_status silt_shape_read_rgba(const silt_world *world, silt_body body, silt_rect rect, uint8_t *rgba,
                                 size_t pitch)
{
    return read_picture(world, body, rect, rgba, pitch, RGBA_SIZE);
}
