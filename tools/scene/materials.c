// A scene's `materials` and `reactions`.
#include "scene/sections.h"

#include <string.h>
#include <strings.h>

typedef struct material_entry {
    silt_material material;
    flag_changes flags;
    const node *later;
} material_entry;

static const char *const KINDS[] = {"solid", "powder", "liquid", "gas", NULL};
static const field KIND = {.key = "kind", .words = KINDS};
static const field DECAYS_INTO = {.key = "decays_into"};

#define PROPERTY(name, low, high) FIELD(#name, read_float, material_entry, material.name, RANGE(low, high))

static const field MATERIAL_FIELDS[] = {
    FIELD("kind", read_node, material_entry, later),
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
    FIELD("decays_into", read_node, material_entry, later),
    PIXEL_FLAG_FIELDS(material_entry, flags),
    {0},
};

static bool get_material(const reader *in, const char *name, silt_material *material)
{
    uint32_t id;
    return silt_material_find(in->world, name, &id) == SILT_OK &&
           silt_material_get(in->world, id, material, sizeof *material) == SILT_OK;
}

// The other properties default to those of the built-in material of this name, or else to those of the kind.
static bool start_material(reader *in, const node *key, silt_material *material)
{
    const char *name = node_text(&in->doc, key);
    const size_t length = strlen(name);
    if (length == 0 || length >= sizeof material->name)
        return FAIL_AT(in, key, "the material name \"%.80s\" must have 1 to %d bytes", name,
                       SILT_MATERIAL_NAME_SIZE - 1);
    const node *kind = find_value(in, key + 1, KIND.key);
    uint32_t place = 0;
    if (kind && !read_choice(in, &KIND, kind, &place))
        return false;
    if (!get_material(in, name, material)) {
        silt_material_init(material, sizeof *material, SILT_KIND_SOLID + place);
        memcpy(material->name, name, length + 1);
    } else if (kind) {
        material->kind = SILT_KIND_SOLID + place;
    }
    return true;
}

static bool define_material(reader *in, const node *key, uint32_t lines[SILT_MAX_MATERIALS])
{
    material_entry entry = {0};
    if (!start_material(in, key, &entry.material) ||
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
    // Only now, so that a material can decay into one further down.
    EACH_KEY (key, value)
        if (!define_decay(in, key))
            return false;
    return true;
}

static bool read_products(reader *in, const field *field, const node *value, void *slot)
{
    uint32_t *pair = slot;
    return expect_tuple(in, field->key, value, 2, "[material, material]") &&
           read_material(in, field, &value[1], &pair[0]) && read_material(in, field, &value[2], &pair[1]);
}

static bool read_reactants(reader *in, const field *field, const node *value, void *slot)
{
    uint32_t *pair = slot;
    if (!expect_tuple(in, field->key, value, 2, "[material, material]"))
        return false;
    if (strcasecmp(node_text(&in->doc, &value[2]), "any_destructible") != 0)
        return read_products(in, field, value, slot);
    pair[1] = SILT_ANY_DESTRUCTIBLE;
    return read_material(in, field, &value[1], &pair[0]);
}

static const field REACTION_FIELDS[] = {
    FIELD("between", read_reactants, silt_reaction, between, .required = true),
    FIELD("into", read_products, silt_reaction, into, .required = true),
    FIELD("chance", read_float, silt_reaction, chance, RANGE(0, 1)),
    {0},
};

bool load_reactions(reader *in, const node *value)
{
    EACH_ITEM (item, value) {
        silt_reaction reaction;
        silt_reaction_init(&reaction, sizeof reaction);
        reaction.chance = 1;
        if (!read_fields(in, "a reaction", REACTION_FIELDS, item, &reaction) ||
            !expect_ok(in, item, silt_reaction_define(in->world, &reaction)))
            return false;
    }
    return true;
}
