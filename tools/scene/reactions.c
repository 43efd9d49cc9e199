// Reads the reactions between materials.
#include "scene/reactions.h"

#include "scene/materials.h"

#include <strings.h>

// A material of the scene's own may have the same name, and then that is meant.
static bool is_keyword(const reader *in, const node *value, const char *word)
{
    uint32_t id;
    return strcasecmp(node_text(&in->doc, value), word) == 0 &&
           silt_material_find(in->world, word, &id) != SILT_OK;
}

static bool read_products(reader *in, const field *field, const node *value, void *member)
{
    uint32_t *pair = member;
    if (!expect_tuple(in, field->key, value, 2, "[material, material]"))
        return false;
    for (int side = 0; side < 2; side++) {
        pair[side] = SILT_UNCHANGED;
        if (!is_keyword(in, &value[1 + side], "unchanged") &&
            !read_material(in, field, &value[1 + side], &pair[side]))
            return false;
    }
    return true;
}

static bool read_reactant(reader *in, const field *field, const node *value, silt_reaction *reaction,
                          int side)
{
    static const struct field TAGGED_FIELDS[] = {{.key = "tags", .read = read_known_tags, .required = true},
                                                 {0}};
    if (value->kind == NODE_MAPPING) {
        reaction->between[side] = SILT_ANY_TAGGED;
        return read_fields(in, "a side of a reaction", TAGGED_FIELDS, value, &reaction->tags[side]);
    }
    reaction->between[side] = SILT_ANY_DESTRUCTIBLE;
    return (side == 1 && strcasecmp(node_text(&in->doc, value), "any_destructible") == 0) ||
           read_material(in, field, value, &reaction->between[side]);
}

// The member is the whole reaction, since a side may have tags.
static bool read_reactants(reader *in, const field *field, const node *value, void *member)
{
    if (value->kind != NODE_LIST || node_child_count(value) != 2)
        return expect_tuple(in, field->key, value, 2, "[material, material]");
    return read_reactant(in, field, value + 1, member, 0) &&
           read_reactant(in, field, node_next(value + 1), member, 1);
}

// In the order of their bits.
static const char *const SIDES[] = {"right", "below", "left", "above", NULL};

static const field REACTION_FIELDS[] = {
    {.key = "between", .read = read_reactants, .required = true},
    FIELD("into", read_products, silt_reaction, into, .required = true),
    FIELD("chance", read_float, silt_reaction, chance, RANGE(0, 1)),
    FIELD("sides", read_choices, silt_reaction, sides, .words = SIDES),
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
