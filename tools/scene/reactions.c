// Reads the reactions between materials.
#include "scene/reactions.h"

#include <strings.h>

static bool read_products(reader *in, const field *field, const node *value, void *member)
{
    uint32_t *pair = member;
    return expect_tuple(in, field->key, value, 2, "[material, material]") &&
           read_material(in, field, &value[1], &pair[0]) && read_material(in, field, &value[2], &pair[1]);
}

static bool read_reactants(reader *in, const field *field, const node *value, void *member)
{
    uint32_t *pair = member;
    if (!expect_tuple(in, field->key, value, 2, "[material, material]"))
        return false;
    if (strcasecmp(node_text(&in->doc, &value[2]), "any_destructible") != 0)
        return read_products(in, field, value, member);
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
