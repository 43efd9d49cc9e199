// Creates the world from a scene file, an image or a snapshot, and loads each section in turn.
#include "scene/load.h"

#include "common/lists.h"
#include "scene/actions.h"
#include "scene/active_regions.h"
#include "scene/armies.h"
#include "scene/bodies.h"
#include "scene/cave.h"
#include "scene/drains.h"
#include "scene/emitters.h"
#include "scene/input_file.h"
#include "scene/joints.h"
#include "scene/map.h"
#include "scene/materials.h"
#include "scene/particles.h"
#include "scene/reactions.h"

#include <stdlib.h>

// The top level of a scene file.
typedef struct top_level {
    silt_world_config config;
    int32_t size[2]; // zeros if the map sets the size
    const node *presets, *materials, *reactions, *cave, *map, *paint, *bodies, *joints, *particles, *emitters,
        *drains, *armies, *active_regions, *actions;
} top_level;

static const char *const EDGES[] = {[SILT_EDGES_SOLID] = "solid", [SILT_EDGES_OPEN] = "open", NULL};

// Takes one word for all the edges, or a list of those that are open.
static bool read_edges(reader *in, const field *field, const node *value, void *member)
{
    // These are in the order of the SILT_EDGES_OPEN_ bits.
    static const char *const SIDES[] = {"left", "right", "bottom", "top", NULL};
    if (value->kind != NODE_LIST)
        return read_choice(in, field, value, member);
    if (!read_choices(in, &(struct field){.key = "an open edge", .words = SIDES}, value, member))
        return false;
    *(uint32_t *)member *= SILT_EDGES_OPEN_LEFT;
    return true;
}

static bool read_particle_size(reader *in, const field *field, const node *value, void *member)
{
    const uint32_t *size = member;
    return read_uint32(in, field, value, member) &&
           ((*size & (*size - 1)) == 0 ||
            FAIL_AT(in, value, "%s is %u, and must be 1, 2, 4 or 8", field->key, *size));
}

static bool read_list(reader *in, const field *field, const node *value, void *member)
{
    return expect_kind(in, field->key, value, NODE_LIST) && read_node(in, field, value, member);
}

static bool read_mapping(reader *in, const field *field, const node *value, void *member)
{
    return expect_kind(in, field->key, value, NODE_MAPPING) && read_node(in, field, value, member);
}

#define SECTION(name, reader) FIELD(#name, reader, top_level, name)

static const field SCENE_FIELDS[] = {
    FIELD("size", read_int_pair, top_level, size, RANGE(1, SILT_MAX_WORLD_SIZE)),
    FIELD("gravity", read_vec, top_level, config.gravity, WITHIN(MAX_GRAVITY)),
    FIELD("wind", read_vec, top_level, config.wind, WITHIN(MAX_WIND)),
    FIELD("edges", read_edges, top_level, config.edges, .words = EDGES),
    FIELD("seed", read_uint64, top_level, config.seed),
    FIELD("sleep", read_switch, top_level, config.sleep),
    FIELD("step_seconds", read_float, top_level, config.step_seconds, RANGE(0.001, 0.1)),
    FIELD("substeps", read_uint32, top_level, config.substeps, RANGE(1, 64)),
    FIELD("particle_size", read_particle_size, top_level, config.particle_size, RANGE(1, 8)),
    FIELD("settle", read_switch, top_level, config.settle),
    FIELD("splash", read_switch, top_level, config.splash),
    FIELD("splash_budget", read_uint32, top_level, config.splash_budget, RANGE(0, SILT_MAX_PARTICLES)),
    FIELD("particle_limit", read_uint32, top_level, config.particle_limit, RANGE(0, SILT_MAX_PARTICLES)),
    FIELD("collapse", read_switch, top_level, config.collapse),
    FIELD("rejoin", read_switch, top_level, config.rejoin),
    FIELD("collapse_limit", read_uint32, top_level, config.collapse_limit, RANGE(0, 1048576)),
    FIELD("crumb_size", read_uint32, top_level, config.crumb_size, RANGE(0, 4096)),
    SECTION(presets, read_node),
    SECTION(materials, read_mapping),
    SECTION(reactions, read_list),
    SECTION(cave, read_mapping),
    SECTION(map, read_node),
    SECTION(paint, read_list),
    SECTION(bodies, read_list),
    SECTION(joints, read_list),
    SECTION(particles, read_list),
    SECTION(emitters, read_list),
    SECTION(drains, read_list),
    SECTION(armies, read_list),
    SECTION(active_regions, read_list),
    SECTION(actions, read_list),
    {0},
};

static bool read_top_level(reader *in, top_level *top_level, map *map)
{
    const node *root = in->doc.nodes;
    if (root->kind != NODE_MAPPING)
        return FAIL_AT(in, root,
                       "this is not a PNG, BMP or TGA image, a snapshot or a scene with keys such as size");
    if (!read_fields(in, "a scene", SCENE_FIELDS, root, top_level))
        return false;
    if (top_level->map)
        return map_open(in, "map", top_level->map, map);
    return top_level->size[0] || FAIL_AT(in, root, "a scene needs size or map");
}

// The library names the path only if it reads the file itself.
static bool report_library_error(reader *in, const input_file *input)
{
    if (input->is_pipe)
        return DOCUMENT_FAIL(&in->doc, 0, "%s", silt_error_message());
    (void)snprintf(in->doc.message->text, SCENE_MESSAGE_SIZE, "%s", silt_error_message());
    return false;
}

static bool load_image(reader *in, const scene_options *options, const input_file *input, map *map)
{
    silt_stamp_init(&map->stamp, sizeof map->stamp);
    map->stamp.air_color = options->air_color;
    map->stamp.palette = options->palette;
    const silt_status status =
        input->is_pipe ? silt_image_decode(input->source.bytes, input->source.size, NULL, &map->image)
                       : silt_image_load(in->doc.path, NULL, &map->image);
    return status == SILT_OK || report_library_error(in, input);
}

// A body's user data is its index, so new bodies are numbered from one above the highest in the snapshot.
static bool load_snapshot(reader *in, const scene_options *options, const input_file *input)
{
    scene *scene = in->scene;
    const silt_status status =
        input->is_pipe
            ? silt_snapshot_load(input->source.bytes, input->source.size, &options->host, &scene->world)
            : silt_snapshot_load_file(in->doc.path, &options->host, &scene->world);
    if (status != SILT_OK)
        return report_library_error(in, input);
    uint32_t count;
    silt_body_state *bodies = list_bodies(scene->world, &count);
    if (!bodies)
        return DOCUMENT_FAIL(&in->doc, 0, "out of memory");
    for (uint32_t i = 0; i < count; i++)
        if (bodies[i].user_data >= scene->next_index)
            scene->next_index = bodies[i].user_data + 1;
    free(bodies);
    return true;
}

static bool read_input(reader *in, const scene_options *options, top_level *top_level, map *map)
{
    input_file input;
    bool ok = input_file_read(&in->doc, options->kept_pipe, &input);
    if (ok && input.kind == INPUT_SNAPSHOT)
        ok = load_snapshot(in, options, &input);
    else if (ok && input.kind == INPUT_IMAGE)
        ok = load_image(in, options, &input, map);
    else if (ok)
        ok = input_file_parse(&in->doc, &input) && read_top_level(in, top_level, map);
    free(input.source.bytes);
    return ok;
}

static bool create_world(reader *in, const scene_options *options, const top_level *top_level, const map *map)
{
    silt_world_config config = top_level->config;
    config.collapse = 0; // until the scene is loaded, which drops nothing
    const bool sized = top_level->size[0] != 0;
    config.width = sized ? top_level->size[0] : map->at[0] + silt_image_width(map->image);
    config.height = sized ? top_level->size[1] : map->at[1] + silt_image_height(map->image);
    if (silt_world_create(&config, &options->host, &in->world) != SILT_OK)
        return DOCUMENT_FAIL(&in->doc, sized ? 0 : map->line, "%s", silt_error_message());
    in->scene->world = in->world;
    return true;
}

static bool load_section(reader *in, section_loader *load, const node *value)
{
    return !value || load(in, value);
}

static bool load_terrain(reader *in, const scene_options *options, const top_level *top_level, map *map)
{
    return create_world(in, options, top_level, map) && load_section(in, load_presets, top_level->presets) &&
           load_section(in, load_materials, top_level->materials) &&
           load_section(in, load_reactions, top_level->reactions) &&
           load_section(in, load_cave, top_level->cave) && (!map->image || map_stamp(in, map));
}

static bool load_contents(reader *in, const top_level *top_level)
{
    const struct {
        section_loader *load;
        const node *value;
    } sections[] = {
        {load_paint, top_level->paint},       {load_bodies, top_level->bodies},
        {load_joints, top_level->joints},     {load_particles, top_level->particles},
        {load_emitters, top_level->emitters}, {load_drains, top_level->drains},
        {load_armies, top_level->armies},     {load_active_regions, top_level->active_regions},
        {load_actions, top_level->actions},
    };
    for (size_t i = 0; i < LENGTH_OF(sections); i++)
        if (!load_section(in, sections[i].load, sections[i].value))
            return false;
    return true;
}

bool load_input(reader *in, const scene_options *options)
{
    top_level top_level = {0};
    silt_world_config_init(&top_level.config, sizeof top_level.config);
    top_level.config.collapse = options->collapse;
    map map = {0};
    // A snapshot brings its own world, and has no sections.
    const bool has_input = read_input(in, options, &top_level, &map);
    const bool is_snapshot = in->scene->world;
    const bool has_terrain = has_input && (is_snapshot || load_terrain(in, options, &top_level, &map));
    map_close(&map);
    if (!has_terrain || !load_contents(in, &top_level))
        return false;
    if (!is_snapshot) {
        // Neither call can fail.
        (void)silt_world_set_collapse(in->world, top_level.config.collapse);
        (void)silt_world_set_next_piece_number(in->world, in->scene->next_index);
    }
    return true;
}
