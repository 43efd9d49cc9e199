// Loads a map's image and mask, and stamps them into the terrain by the scene's rules.
#include "scene/map.h"

#include "common/system.h"
#include "scene/painted_colors.h"
#include "scene/scene_data.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static bool read_air(reader *in, const field *field, const node *value, void *member)
{
    return scene_parse_air_color(node_text(&in->doc, value), member) || read_color(in, field, value, member);
}

static const field MAP_FIELDS[] = {
    FIELD("image", read_node, map, image_name, .required = true),
    FIELD("at", read_int_pair, map, at, WITHIN(SILT_MAX_WORLD_SIZE)),
    FIELD("alpha_threshold", read_uint32, map, stamp.alpha_threshold, RANGE(0, UINT8_MAX)),
    FIELD("air", read_air, map, stamp.air_color),
    FIELD("material", read_node, map, material),
    FIELD("mask", read_node, map, mask_name),
    FIELD("colors", read_node, map, colors),
    FIELD("indices", read_node, map, indices),
    FIELD("palette", read_switch, map, stamp.palette),
    {0},
};

// A path is relative to the scene's folder, or to the working folder for a scene on standard input. If no
// such file exists, backslashes are taken as separators, for scenes written on Windows.
static bool resolve_path(const char *scene_path, const char *name, char path[PATH_MAX])
{
    const bool is_beside_scene = !system_names_a_stream(scene_path) && !system_path_is_absolute(name);
    const int folder_length = is_beside_scene ? (int)system_folder_length(scene_path) : 0;
    const int length = snprintf(path, PATH_MAX, "%.*s%s", folder_length, scene_path, name);
    if (length < 0 || length >= PATH_MAX)
        return false;
    if (system_path_kind(path) == PATH_MISSING)
        for (char *letter = path + folder_length; (letter = strchr(letter, '\\'));)
            *letter = '/';
    return true;
}

static bool note_file(reader *in, const node *value, const char *path)
{
    scene *scene = in->scene;
    for (size_t i = 0; i < scene->file_count; i++)
        if (strcmp(scene->files[i], path) == 0)
            return true;
    if (!reserve_items(&in->doc, (void *)&scene->files, &scene->file_capacity, scene->file_count + 1,
                       sizeof *scene->files))
        return false;
    char *copy = strdup(path);
    if (!copy)
        return FAIL_AT(in, value, "out of memory");
    scene->files[scene->file_count++] = copy;
    return true;
}

static bool load_image(reader *in, const char *key, const node *value, silt_image **image)
{
    const char *name;
    char path[PATH_MAX];
    if (!read_text(in, &(field){.key = key}, value, &name))
        return false;
    if (!resolve_path(in->doc.path, name, path))
        return FAIL_AT(in, value, "the path of %s is too long", key);
    return note_file(in, value, path) && expect_ok(in, value, silt_image_load(path, NULL, image));
}

bool map_open(reader *in, const char *key, const node *value, map *map)
{
    map->line = value->line;
    map->states_palette = find_value(in, value, "palette") != NULL;
    silt_stamp_init(&map->stamp, sizeof map->stamp);
    if (value->kind != NODE_MAPPING)
        map->image_name = value;
    else if (!read_fields(in, key, MAP_FIELDS, value, map))
        return false;
    return load_image(in, value->kind == NODE_MAPPING ? "image" : key, map->image_name, &map->image) &&
           (!map->mask_name || load_image(in, "mask", map->mask_name, &map->mask));
}

void map_close(map *map)
{
    silt_image_destroy(map->image);
    silt_image_destroy(map->mask);
    map->image = map->mask = NULL;
}

// Reads a mapping whose values are materials. `keys` describes how its keys are read.
static bool read_rules(reader *in, const char *what, const field *keys, const node *mapping,
                       silt_stamp_rule rules[MAX_RULES], uint32_t *count)
{
    if (!mapping)
        return true;
    if (!expect_kind(in, what, mapping, NODE_MAPPING))
        return false;
    EACH_KEY (key, mapping) {
        if (*count == MAX_RULES)
            return FAIL_AT(in, key, "%s may have at most %d entries", what, MAX_RULES);
        silt_stamp_rule *rule = &rules[(*count)++];
        if (!keys->read(in, keys, key, &rule->key) ||
            !read_material(in, &(field){.key = node_text(&in->doc, key)}, key + 1, &rule->material))
            return false;
        for (const silt_stamp_rule *earlier = rules; earlier < rule; earlier++)
            if (earlier->key == rule->key)
                return FAIL_AT(in, key, "%s is given twice", node_text(&in->doc, key));
    }
    return true;
}

static void report_stamp_notice(const reader *in, const map *map, uint32_t notice)
{
    if (notice == SILT_STAMP_NO_AIR)
        document_report(&in->doc, map->line,
                        "warning: the map has no air, so it is solid throughout. Name its background colour "
                        "with --air RRGGBB, or with the key air in a scene's map");
    else if (notice != SILT_STAMP_PLAIN)
        document_report(&in->doc, map->line,
                        "notice: the map has no transparent or magenta pixels, so its %s background is air",
                        notice == SILT_STAMP_BLACK_IS_AIR ? "black" : "white");
}

// Adds a line to the message, if the picture seems to have been meant for `palette`.
static void suggest_palette(const reader *in, const map *map, const silt_stamp *stamp)
{
    const silt_rect area = {stamp->x, stamp->y, silt_image_width(map->image), silt_image_height(map->image)};
    silt_material found;
    if (map->states_palette || stamp->palette || stamp->mask || stamp->color_count || stamp->index_count ||
        !find_painted_material(in->world, area, &found))
        return;
    scene_message hint;
    document_report(
        &(document){.path = in->doc.path, .message = &hint}, map->line,
        "notice: the map is painted in the materials' own colours, such as that of %s. To turn each "
        "colour into its material, %s",
        found.name, map->line ? "give the map the key palette: true" : "add --palette");
    char *text = in->doc.message->text;
    const size_t length = strlen(text);
    (void)snprintf(text + length, SCENE_MESSAGE_SIZE - length, "%s%.*s", length ? "\n" : "",
                   SCENE_MESSAGE_SIZE / 2, hint.text);
}

bool map_read_rules(reader *in, const map *map, map_rules *rules)
{
    static const field MATERIAL = {.key = "material"};
    static const field COLOR = {.key = "a key of colors", .read = read_color};
    static const field INDEX = {.key = "a key of indices", .read = read_uint32, RANGE(0, UINT8_MAX)};
    silt_stamp *stamp = &rules->stamp;
    *stamp = map->stamp;
    stamp->x = map->at[0];
    stamp->y = map->at[1];
    stamp->colors = rules->colors;
    stamp->indices = rules->indices;
    stamp->mask = map->mask;
    return (!map->material || read_material(in, &MATERIAL, map->material, &stamp->material)) &&
           read_rules(in, "colors", &COLOR, map->colors, rules->colors, &stamp->color_count) &&
           read_rules(in, "indices", &INDEX, map->indices, rules->indices, &stamp->index_count);
}

bool map_stamp(reader *in, map *map)
{
    map_rules rules;
    if (!map_read_rules(in, map, &rules))
        return false;
    uint32_t notice;
    if (silt_terrain_stamp(in->world, map->image, &rules.stamp, &notice) != SILT_OK)
        return DOCUMENT_FAIL(&in->doc, map->line, "map: %s", silt_error_message());
    report_stamp_notice(in, map, notice);
    suggest_palette(in, map, &rules.stamp);
    return true;
}
