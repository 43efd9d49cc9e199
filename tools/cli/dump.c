// The parts of a dump, each a file.
#include "cli/dump.h"

#include "common/lists.h"
#include "common/picture.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// A picture of this many pixels takes about a minute to write, and one of the largest world would take hours.
#define MAX_PICTURE_AREA (INT64_C(1) << 32)

static int by_index(const void *a, const void *b)
{
    const uint64_t first = ((const silt_body_state *)a)->user_data;
    const uint64_t second = ((const silt_body_state *)b)->user_data;
    return (first > second) - (first < second);
}

static bool write_body_rows(const char *path, silt_body_state *bodies, uint32_t count)
{
    qsort(bodies, count, sizeof *bodies, by_index);
    output out;
    if (!output_open(&out, path))
        return false;
    output_print(&out, "index,x,y,vx,vy,radius,angle,spin\n");
    for (const silt_body_state *body = bodies; body < bodies + count; body++)
        output_print(&out, "%" PRIu64 ",%.6f,%.6f,%.6f,%.6f,%.6f,%.6f,%.6f\n", body->user_data,
                     body->position.x, body->position.y, body->velocity.x, body->velocity.y, body->radius,
                     body->angle, body->spin);
    return output_commit(&out);
}

static bool write_bodies(const silt_world *world, const char *path)
{
    uint32_t count;
    silt_body_state *bodies = list_bodies(world, &count);
    const bool ok = check_memory(bodies) && check_file(write_body_rows(path, bodies, count), path);
    free(bodies);
    return ok;
}

static int shapes_by_index(const void *a, const void *b)
{
    const silt_shape_state *first = a, *second = b;
    if (first->user_data != second->user_data)
        return first->user_data > second->user_data ? 1 : -1;
    return (first->id > second->id) - (first->id < second->id);
}

static void print_shape(output *out, const silt_world *world, const silt_shape_state *shape)
{
    const silt_rect bounds = shape->bounds;
    const double cosine = cos((double)shape->angle), sine = sin((double)shape->angle);
    for (int32_t y = bounds.y; y < bounds.y + bounds.height; y++) {
        silt_pixel row[SILT_MAX_SHAPE_SIZE];
        // Reading a row of a shape that exists cannot fail.
        (void)silt_shape_read(world, shape->id, (silt_rect){bounds.x, y, bounds.width, 1}, row, sizeof row);
        for (int32_t i = 0; i < bounds.width; i++) {
            const double u = bounds.x + i + 0.5, v = y + 0.5;
            if (row[i].material != SILT_AIR)
                output_print(out, "%" PRIu64 ",%.4f,%.4f,%u\n", shape->user_data,
                             shape->origin.x + u * cosine - v * sine, shape->origin.y + u * sine + v * cosine,
                             row[i].material);
        }
    }
}

static bool write_shape_rows(const char *path, const silt_world *world, silt_shape_state *shapes,
                             uint32_t count)
{
    qsort(shapes, count, sizeof *shapes, shapes_by_index);
    output out;
    if (!output_open(&out, path))
        return false;
    output_print(&out, "index,x,y,material\n");
    for (uint32_t i = 0; i < count; i++)
        print_shape(&out, world, &shapes[i]);
    return output_commit(&out);
}

static bool write_shapes(const silt_world *world, const char *path)
{
    uint32_t count;
    silt_shape_state *shapes = list_shapes(world, &count);
    const bool ok = check_memory(shapes) && check_file(write_shape_rows(path, world, shapes, count), path);
    free(shapes);
    return ok;
}

static bool write_particle_rows(const char *path, const silt_particle *particles, uint32_t count)
{
    output out;
    if (!output_open(&out, path))
        return false;
    output_print(&out, "x,y,vx,vy,material,pixels\n");
    for (const silt_particle *particle = particles; particle < particles + count; particle++)
        output_print(&out, "%.4f,%.4f,%.4f,%.4f,%u,%u\n", particle->position.x, particle->position.y,
                     particle->velocity.x, particle->velocity.y, particle->material, particle->pixels);
    return output_commit(&out);
}

static bool write_particles(const silt_world *world, const char *path)
{
    uint32_t count;
    silt_particle *particles = list_particles(world, &count);
    const bool ok = check_memory(particles) && check_file(write_particle_rows(path, particles, count), path);
    free(particles);
    return ok;
}

typedef struct terrain_rows {
    const silt_world *world;
    int32_t width;
    silt_pixel *pixels;
    uint8_t *bytes;
} terrain_rows;

// Reading a row inside the world cannot fail.
static const uint8_t *material_row(void *context, int32_t y)
{
    const terrain_rows *rows = context;
    (void)silt_terrain_read(rows->world, (silt_rect){0, y, rows->width, 1}, rows->pixels,
                            (size_t)rows->width * sizeof *rows->pixels);
    for (int32_t x = 0; x < rows->width; x++)
        rows->bytes[x] = rows->pixels[x].material;
    return rows->bytes;
}

static const uint8_t *color_row(void *context, int32_t y)
{
    const terrain_rows *rows = context;
    (void)silt_terrain_read_rgba(rows->world, (silt_rect){0, y, rows->width, 1}, rows->bytes,
                                 (size_t)rows->width * 4);
    return rows->bytes;
}

static bool write_terrain(const silt_world *world, const char *path, bool grey)
{
    silt_world_config config;
    if (!check_library(silt_world_get_config(world, &config, sizeof config)))
        return false;
    const size_t width = (size_t)config.width;
    terrain_rows rows = {world, config.width, calloc(width, sizeof(silt_pixel)), calloc(width, 4)};
    const picture_source source = {config.width, config.height, grey, grey ? material_row : color_row, &rows};
    const bool ok = check_memory(rows.pixels) && check_memory(rows.bytes) &&
                    check_file(picture_stream(path, &source), path);
    free(rows.pixels);
    free(rows.bytes);
    return ok;
}

static bool write_materials(const silt_world *world, const char *path)
{
    return write_terrain(world, path, true);
}

static bool write_colors(const silt_world *world, const char *path)
{
    return write_terrain(world, path, false);
}

static const struct part {
    const char *name;
    bool is_picture;
    bool (*write)(const silt_world *world, const char *path);
} PARTS[] = {
    {"bodies", false, write_bodies},      {"particles", false, write_particles},
    {"materials", true, write_materials}, {"colors", true, write_colors},
    {"shapes", false, write_shapes},
};

static const char *part_name(size_t index)
{
    return index < LENGTH_OF(PARTS) ? PARTS[index].name : NULL;
}

bool parse_dump_parts(const option_spec *option, const char *text, void *member)
{
    (void)option;
    return parse_names(text, part_name, member);
}

bool dump_prepare(const silt_world *world, const char *folder, uint32_t parts)
{
    silt_world_config config;
    if (!check_library(silt_world_get_config(world, &config, sizeof config)))
        return false;
    for (size_t i = 0; i < LENGTH_OF(PARTS); i++) {
        if (parts >> i & 1 && PARTS[i].is_picture &&
            (int64_t)config.width * config.height > MAX_PICTURE_AREA) {
            print_error("%s: a dump's pictures hold at most %" PRId64 " pixels, and the world is %d x %d. "
                        "Use --dump-parts bodies,particles",
                        folder, MAX_PICTURE_AREA, config.width, config.height);
            return false;
        }
    }
    return check_file(output_make_folder(folder), folder);
}

bool dump_write(const silt_world *world, const char *folder, uint32_t parts, uint64_t step)
{
    char path[PATH_MAX];
    if (!check_file(output_path(path, "%s/%" PRIu64, folder, step), folder) ||
        !check_file(output_make_folder(path), path))
        return false;
    for (size_t i = 0; i < LENGTH_OF(PARTS); i++) {
        if (!(parts >> i & 1))
            continue;
        const char *extension = PARTS[i].is_picture ? "png" : "csv";
        if (!check_file(output_path(path, "%s/%" PRIu64 "/%s.%s", folder, step, PARTS[i].name, extension),
                        folder) ||
            !PARTS[i].write(world, path))
            return false;
    }
    return true;
}
