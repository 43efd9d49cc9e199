// A scene's `paint`: rectangles and circles of a material.
#include "scene/paint.h"

typedef struct stroke_entry {
    stroke stroke;
    flag_changes flags;
} stroke_entry;

static bool read_circle(reader *in, const field *position_field, const node *value, void *member)
{
    static const field RADIUS = {.key = "the radius of circle", RANGE(0, SILT_MAX_WORLD_SIZE)};
    stroke *stroke = member;
    stroke->is_circle = true;
    return expect_tuple(in, position_field->key, value, 3, "[x, y, radius]") &&
           read_double(in, position_field, &value[1], &stroke->center.x) &&
           read_double(in, position_field, &value[2], &stroke->center.y) &&
           read_float(in, &RADIUS, &value[3], &stroke->radius);
}

static const field STROKE_FIELDS[] = {
    FIELD("material", read_material, stroke_entry, stroke.brush.material),
    FIELD("rect", read_rect, stroke_entry, stroke.rect, WITHIN(MAX_COORDINATE)),
    FIELD("circle", read_circle, stroke_entry, stroke, WITHIN(MAX_COORDINATE)),
    FIELD("fill", read_float, stroke_entry, stroke.brush.fill, RANGE(0, 1)),
    FIELD("only_air", read_switch, stroke_entry, stroke.brush.only_air),
    PIXEL_FLAG_FIELDS(stroke_entry, flags),
    {0},
};

bool read_stroke(reader *in, const field *field, const node *value, void *member)
{
    (void)field;
    stroke_entry entry = {0};
    silt_brush_init(&entry.stroke.brush, sizeof entry.stroke.brush, SILT_DIRT);
    if (!read_fields(in, "paint", STROKE_FIELDS, value, &entry))
        return false;
    if (entry.stroke.is_circle == (find_value(in, value, "rect") != NULL))
        return FAIL_AT(in, value, "paint needs either rect or circle");
    entry.stroke.brush.set_flags = entry.flags.set;
    entry.stroke.brush.clear_flags = entry.flags.clear;
    *(stroke *)member = entry.stroke;
    return true;
}

silt_status paint_stroke(silt_world *world, const stroke *stroke)
{
    return stroke->is_circle
               ? silt_terrain_paint_circle(world, stroke->center, stroke->radius, &stroke->brush)
               : silt_terrain_paint_rect(world, stroke->rect, &stroke->brush);
}

bool load_paint(reader *in, const node *value)
{
    EACH_ITEM (item, value) {
        stroke stroke;
        if (!read_stroke(in, NULL, item, &stroke) || !expect_ok(in, item, paint_stroke(in->world, &stroke)))
            return false;
    }
    return true;
}
