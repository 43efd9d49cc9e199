// Reads a scene's own materials, and its changes to the built-in ones.
#include "scene/materials.h"

#include <string.h>

typedef struct material_entry {
    silt_material material;
    flag_changes flags;
    const node *deferred; // receives the keys that are read in a separate pass
} material_entry;

static const char *const KINDS[] = {"solid", "powder", "liquid", "gas", NULL};
static const field KIND = {.key = "kind", .words = KINDS};
static const field DECAYS_INTO = {.key = "decays_into"};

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
    FIELD("decays_into", read_node, material_entry, deferred),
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

static bool define_decay(reader *in, const node *key)
{
    const node *value = find_value(in, key + 1, DECAYS_INTO.key);
    silt_material material;
    if (!value || !get_material(in, node_text(&in->doc, key), &material))
        return true;
    return read_material(in, &DECAYS_INTO, value, &material.decays_into) &&
           expect_ok(in, value, silt_material_define(in->world, &material, NULL));
}

bool load_materials(reader *in, const node *value)
{
    uint32_t lines[SILT_MAX_MATERIALS] = {0};
    EACH_KEY (key, value)
        if (!define_material(in, key, lines))
            return false;
    // Decay is read in a second pass, so that a material can decay into one that is defined after it.
    EACH_KEY (key, value)
        if (!define_decay(in, key))
            return false;
    return true;
}
