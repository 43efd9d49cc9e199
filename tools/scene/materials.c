// Reads a scene's presets, its own materials, and its changes to the built-in ones.
#include "scene/materials.h"

#include <string.h>
#include <strings.h>

typedef struct material_entry {
    silt_material material;
    flag_changes flags;
    const node *deferred; // receives the keys that are read in a separate pass
} material_entry;

static const char *const KINDS[] = {"solid", "powder", "liquid", "gas", NULL};
static const field KIND = {.key = "kind", .words = KINDS};

// The properties that name other materials.
static const field PRODUCTS[] = {
    FIELD("decays_into", read_material, silt_material, decays_into),
    FIELD("flame", read_material, silt_material, flame),
    FIELD("smoke", read_material, silt_material, smoke),
    FIELD("ash", read_material, silt_material, ash),
};

// In the order of their bits.
static const char *const STOCK_TAGS[] = {"hot", "watery", "frozen", "metal", "organic"};

// Returns the bit of a tag, or 0 if there is none by this name.
static uint32_t find_tag(const reader *in, const char *name)
{
    for (uint32_t i = 0; i < LENGTH_OF(STOCK_TAGS); i++)
        if (strcasecmp(STOCK_TAGS[i], name) == 0)
            return 1U << i;
    for (uint32_t i = 0; i < MAX_OWN_TAGS && in->own_tags[i]; i++)
        if (strcasecmp(in->own_tags[i], name) == 0)
            return (uint32_t)SILT_TAG_USER << i;
    return 0;
}

static bool read_tag_names(reader *in, const field *field, const node *value, uint32_t *tags, bool may_add)
{
    *tags = 0;
    const node *first = value->kind == NODE_LIST ? value + 1 : value;
    for (const node *word = first; word < node_next(value); word = node_next(word)) {
        const char *name;
        if (!read_text(in, field, word, &name))
            return false;
        for (uint32_t i = 0; may_add && i < MAX_OWN_TAGS && !find_tag(in, name); i++)
            in->own_tags[i] = in->own_tags[i] ? in->own_tags[i] : name;
        if (!find_tag(in, name))
            return may_add ? FAIL_AT(in, word, "a scene may have at most %d tags of its own", MAX_OWN_TAGS)
                           : FAIL_AT(in, word, "no material has the tag \"%.80s\"", name);
        *tags |= find_tag(in, name);
    }
    return true;
}

bool read_known_tags(reader *in, const field *field, const node *value, void *member)
{
    return read_tag_names(in, field, value, member, false);
}

static bool read_tags(reader *in, const field *field, const node *value, void *member)
{
    return read_tag_names(in, field, value, member, true);
}

#define PROPERTY(name, low, high) FIELD(#name, read_float, material_entry, material.name, RANGE(low, high))

static const field MATERIAL_FIELDS[] = {
    FIELD("kind", read_node, material_entry, deferred),
    FIELD("color", read_color, material_entry, material.color),
    PROPERTY(color_noise, 0, 1),
    PROPERTY(glow, 0, 1),
    PROPERTY(density, 1e-6, 1000),
    PROPERTY(friction, 0, 100),
    PROPERTY(restitution, 0, 1),
    PROPERTY(hardness, 0, 1),
    PROPERTY(viscosity, 0, 1),
    PROPERTY(heap_angle, 10, 60),
    PROPERTY(lifetime, 0, 3600),
    PROPERTY(blast_radius, 0, 256),
    PROPERTY(buoyancy, -1, 1),
    PROPERTY(fall_speed, 0, 60),
    PROPERTY(flammability, 0, 1),
    PROPERTY(burn_time, 0, 3600),
    PROPERTY(smoke_fraction, 0, 1),
    PROPERTY(ash_fraction, 0, 1),
    FIELD("tags", read_tags, material_entry, material.tags),
    FIELD("decays_into", read_node, material_entry, deferred),
    FIELD("flame", read_node, material_entry, deferred),
    FIELD("smoke", read_node, material_entry, deferred),
    FIELD("ash", read_node, material_entry, deferred),
    PIXEL_FLAG_FIELDS(material_entry, flags),
    {0},
};

static bool get_material(const reader *in, const char *name, silt_material *material)
{
    uint32_t id;
    return silt_material_find(in->world, name, &id) == SILT_OK &&
           silt_material_get(in->world, id, material, sizeof *material) == SILT_OK;
}

// Fills in the defaults: those of the built-in material with this name, or else those of the kind.
static bool init_material(reader *in, const node *key, silt_material *material)
{
    const char *name = node_text(&in->doc, key);
    const size_t length = strlen(name);
    if (length == 0 || length >= sizeof material->name)
        return FAIL_AT(in, key, "the material name \"%.80s\" must have 1 to %d bytes", name,
                       SILT_MATERIAL_NAME_SIZE - 1);
    const node *kind = find_value(in, key + 1, KIND.key);
    uint32_t kind_index = 0;
    if (kind && !read_choice(in, &KIND, kind, &kind_index))
        return false;
    if (!get_material(in, name, material)) {
        silt_material_init(material, sizeof *material, SILT_KIND_SOLID + kind_index);
        memcpy(material->name, name, length + 1);
    } else if (kind) {
        material->kind = SILT_KIND_SOLID + kind_index;
    }
    return true;
}

static bool define_material(reader *in, const node *key, uint32_t lines[SILT_MAX_MATERIALS])
{
    material_entry entry = {0};
    if (!init_material(in, key, &entry.material) ||
        !read_fields(in, "a material", MATERIAL_FIELDS, key + 1, &entry))
        return false;
    entry.material.flags = (entry.material.flags | entry.flags.set) & ~entry.flags.clear;
    uint32_t id;
    if (!expect_ok(in, key, silt_material_define(in->world, &entry.material, &id)))
        return false;
    if (lines[id])
        return FAIL_AT(in, key, "%s is given twice, first on line %u", entry.material.name, lines[id]);
    lines[id] = key->line;
    return true;
}

static bool define_products(reader *in, const node *key)
{
    for (const field *product = PRODUCTS; product < PRODUCTS + LENGTH_OF(PRODUCTS); product++) {
        const node *value = find_value(in, key + 1, product->key);
        silt_material material;
        if (!value || !get_material(in, node_text(&in->doc, key), &material))
            continue;
        if (!product->read(in, product, value, (char *)&material + product->offset) ||
            !expect_ok(in, value, silt_material_define(in->world, &material, NULL)))
            return false;
    }
    return true;
}

bool load_presets(reader *in, const node *value)
{
    // The last word is "all", and a null ends them.
    const char *words[SILT_MAX_MATERIALS] = {0};
    uint32_t count = 0;
    while ((words[count] = silt_material_preset_name(count)))
        count++;
    words[count] = "all";
    const field presets = {.key = "a preset", .words = words};
    const node *first = value->kind == NODE_LIST || value->kind == NODE_NULL ? value + 1 : value;
    for (const node *word = first; word < node_next(value); word = node_next(word)) {
        uint32_t chosen;
        if (!read_choice(in, &presets, word, &chosen))
            return false;
        for (uint32_t i = 0; i < count; i++)
            if ((chosen == i || chosen == count) &&
                !expect_ok(in, word, silt_material_add_preset(in->world, words[i], NULL)))
                return false;
    }
    return true;
}

bool load_materials(reader *in, const node *value)
{
    uint32_t lines[SILT_MAX_MATERIALS] = {0};
    EACH_KEY (key, value)
        if (!define_material(in, key, lines))
            return false;
    // Products are read in a second pass, so that a material can turn into one that is defined after it.
    EACH_KEY (key, value)
        if (!define_products(in, key))
            return false;
    return true;
}
