// Opening an input: telling a scene from an image or a snapshot, making the world and loading each section in
// turn.
#include "scene/sections.h"

#include "common/lists.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// The top level of a scene file.
typedef struct outline {
    silt_world_config config;
    int32_t size[2]; // zeros if it is the map's
    const node *materials, *reactions, *cave, *map, *paint, *bodies, *joints, *particles, *emitters, *drains,
        *armies, *actions;
} outline;

static const char *const EDGES[] = {[SILT_EDGES_SOLID] = "solid", [SILT_EDGES_OPEN] = "open", NULL};

static bool read_particle_size(reader *in, const field *field, const node *value, void *slot)
{
    const uint32_t *size = slot;
    return read_uint32(in, field, value, slot) &&
           ((*size & (*size - 1)) == 0 ||
            FAIL_AT(in, value, "%s is %u, and must be 1, 2, 4 or 8", field->key, *size));
}

static bool read_list(reader *in, const field *field, const node *value, void *slot)
{
    return expect_kind(in, field->key, value, NODE_LIST) && read_node(in, field, value, slot);
}

static bool read_mapping(reader *in, const field *field, const node *value, void *slot)
{
    return expect_kind(in, field->key, value, NODE_MAPPING) && read_node(in, field, value, slot);
}

#define SECTION(name, reader) FIELD(#name, reader, outline, name)

static const field SCENE_FIELDS[] = {
    FIELD("size", read_int_pair, outline, size, RANGE(1, SILT_MAX_WORLD_SIZE)),
    FIELD("gravity", read_vec, outline, config.gravity, WITHIN(STRONGEST_GRAVITY)),
    FIELD("edges", read_choice, outline, config.edges, .words = EDGES),
    FIELD("seed", read_uint64, outline, config.seed),
    FIELD("sleep", read_switch, outline, config.sleep),
    FIELD("step_seconds", read_float, outline, config.step_seconds, RANGE(0.001, 0.1)),
    FIELD("substeps", read_uint32, outline, config.substeps, RANGE(1, 64)),
    FIELD("particle_size", read_particle_size, outline, config.particle_size, RANGE(1, 8)),
    FIELD("settle", read_switch, outline, config.settle),
    FIELD("splash", read_switch, outline, config.splash),
    FIELD("splash_budget", read_uint32, outline, config.splash_budget, RANGE(0, SILT_MAX_PARTICLES)),
    FIELD("particle_limit", read_uint32, outline, config.particle_limit, RANGE(0, SILT_MAX_PARTICLES)),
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
    SECTION(actions, read_list),
    {0},
};

void scene_options_init(scene_options *options)
{
    *options = (scene_options){.air_color = SILT_AIR_COLOR_GUESS};
    silt_host_init(&options->host, sizeof options->host);
}

static bool read_outline(reader *in, outline *outline, map *map)
{
    const node *root = in->doc.nodes;
    if (root->kind != NODE_MAPPING)
        return FAIL_AT(in, root,
                       "this is not a PNG, BMP or TGA image, a snapshot or a scene with keys such as size");
    if (!read_fields(in, "a scene", SCENE_FIELDS, root, outline))
        return false;
    if (outline->map)
        return map_open(in, outline->map, map);
    return outline->size[0] || FAIL_AT(in, root, "a scene needs size or map");
}

// TGA has no signature, and its header can look like UTF-16.
static bool is_image(const char *path, const file_head *head)
{
    const char *dot = strrchr(path, '.');
    return (dot && strcasecmp(dot, ".tga") == 0) || !document_is_text(head);
}

// Bodies keep their indices as user data, and those that are added go on from the highest.
static bool load_snapshot(reader *in, const scene_options *options)
{
    scene *scene = in->scene;
    if (silt_snapshot_load_file(in->doc.path, &options->host, &scene->world) != SILT_OK) {
        (void)snprintf(in->doc.message->text, SCENE_MESSAGE_SIZE, "%s", silt_error_message());
        return false;
    }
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

static bool read_input(reader *in, const scene_options *options, outline *outline, map *map)
{
    FILE *file = fopen(in->doc.path, "rb");
    if (!file)
        return DOCUMENT_FAIL(&in->doc, 0, "%s", strerror(errno));
    file_head head;
    head.size = fread(head.bytes, 1, sizeof head.bytes, file);
    bool ok;
    if (ferror(file))
        ok = DOCUMENT_FAIL(&in->doc, 0, "%s", strerror(errno));
    else if (head.size > 0 && silt_snapshot_recognize(head.bytes, head.size))
        ok = load_snapshot(in, options);
    else if (is_image(in->doc.path, &head))
        ok = map_open_input(in, options, map);
    else
        ok = document_read(&in->doc, &head, file) && read_outline(in, outline, map);
    (void)fclose(file);
    return ok;
}

static bool create_world(reader *in, const scene_options *options, const outline *outline, const map *map)
{
    silt_world_config config = outline->config;
    const bool sized = outline->size[0] != 0;
    config.width = sized ? outline->size[0] : map->at[0] + silt_image_width(map->image);
    config.height = sized ? outline->size[1] : map->at[1] + silt_image_height(map->image);
    if (silt_world_create(&config, &options->host, &in->world) != SILT_OK)
        return DOCUMENT_FAIL(&in->doc, sized ? 0 : map->line, "%s", silt_error_message());
    in->scene->world = in->world;
    return true;
}

static bool load_section(reader *in, section_loader *load, const node *value)
{
    return !value || load(in, value);
}

static bool load_ground(reader *in, const scene_options *options, const outline *outline, map *map)
{
    return create_world(in, options, outline, map) && load_section(in, load_materials, outline->materials) &&
           load_section(in, load_reactions, outline->reactions) &&
           load_section(in, load_cave, outline->cave) && (!map->image || map_stamp(in, map));
}

static bool load_contents(reader *in, const outline *outline)
{
    const struct {
        section_loader *load;
        const node *value;
    } sections[] = {
        {load_paint, outline->paint},       {load_bodies, outline->bodies},
        {load_joints, outline->joints},     {load_particles, outline->particles},
        {load_emitters, outline->emitters}, {load_drains, outline->drains},
        {load_armies, outline->armies},     {load_actions, outline->actions},
    };
    for (size_t i = 0; i < LENGTH_OF(sections); i++)
        if (!load_section(in, sections[i].load, sections[i].value))
            return false;
    return true;
}

static bool load(reader *in, const scene_options *options)
{
    outline outline = {0};
    silt_world_config_init(&outline.config, sizeof outline.config);
    map map = {0};
    // A snapshot brings its own world, and leaves the outline empty.
    const bool has_ground = read_input(in, options, &outline, &map) &&
                            (in->scene->world || load_ground(in, options, &outline, &map));
    map_close(&map);
    return has_ground && load_contents(in, &outline);
}

scene *scene_adopt(silt_world *world, const char *name)
{
    scene *scene = calloc(1, sizeof *scene);
    char *path = strdup(name);
    if (scene && path) {
        *scene = (struct scene){.files = {path}, .world = world};
        return scene;
    }
    free(scene);
    free(path);
    silt_world_destroy(world);
    return NULL;
}

scene *scene_open(const char *path, const scene_options *options, scene_message *message)
{
    message->text[0] = '\0';
    scene *scene = scene_adopt(NULL, path);
    reader in = {.doc = {.path = path, .message = message}, .scene = scene};
    const bool ok =
        scene ? load(&in, options) && scene_act(scene, message) : DOCUMENT_FAIL(&in.doc, 0, "out of memory");
    document_free(&in.doc);
    if (ok)
        return scene;
    scene_close(scene);
    return NULL;
}

void scene_close(scene *scene)
{
    if (!scene)
        return;
    silt_world_destroy(scene->world);
    free(scene->actions);
    free(scene->bodies);
    free(scene->joints);
    free(scene->probes);
    for (size_t i = 0; i < MAX_SCENE_FILES; i++)
        free(scene->files[i]);
    free(scene);
}

silt_world *scene_world(const scene *scene)
{
    return scene->world;
}

const char *scene_file(const scene *scene, uint32_t index)
{
    return index < MAX_SCENE_FILES ? scene->files[index] : NULL;
}

uint64_t scene_new_index(scene *scene)
{
    return scene->next_index++;
}

bool scene_step(scene *scene, scene_message *error)
{
    const document doc = {.path = scene->files[0], .message = error};
    return silt_world_step(scene->world) == SILT_OK || DOCUMENT_FAIL(&doc, 0, "%s", silt_error_message());
}
