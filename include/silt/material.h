/// Materials, and the reactions between them. Both are tables in the world that you can change and extend.
/// The built-in materials and reactions are ordinary entries in those tables.
#ifndef SILT_MATERIAL_H
#define SILT_MATERIAL_H

#include "core.h"

SILT_BEGIN_DECLS

enum {
    SILT_MAX_MATERIALS = 256, ///< Including the built-in ones.
    SILT_MAX_REACTIONS = 4096,
    SILT_MATERIAL_NAME_SIZE = 32
};

/// The ids of the built-in materials. The materials that you define get the ids after these.
enum {
    SILT_AIR,
    SILT_DIRT,
    SILT_STONE,
    SILT_STEEL,
    SILT_GLASS,
    SILT_WOOD,
    SILT_ICE,
    SILT_SAND,
    SILT_GRAVEL,
    SILT_GUNPOWDER,
    SILT_WATER,
    SILT_OIL,
    SILT_LAVA,
    SILT_ACID,
    SILT_STEAM,
    SILT_SMOKE,
    SILT_FIRE,
    SILT_EMBER,
    SILT_BUILTIN_MATERIALS, ///< The number of built-in materials.
    /// A wildcard for `between[1]` of a reaction. It matches any destructible pixel of a solid or a powder.
    SILT_ANY_DESTRUCTIBLE = SILT_MAX_MATERIALS,
    /// A wildcard for `between` of a reaction. It matches any material that has all of that side's `tags`.
    SILT_ANY_TAGGED,
    SILT_UNCHANGED ///< For `into` of a reaction: that side keeps its material.
};

/// Bits for a material's `tags`. Only SILT_TAG_HOT has an effect of its own.
enum {
    SILT_TAG_HOT = 1,      ///< It lights the flammable materials that it touches.
    SILT_TAG_WATERY = 2,   ///< Water, and what is mostly water.
    SILT_TAG_FROZEN = 4,   ///< Ice and snow.
    SILT_TAG_METAL = 8,    ///< Solid metal.
    SILT_TAG_ORGANIC = 16, ///< What lives, or once did.
    SILT_TAG_USER = 256    ///< The lowest of the 24 bits that are for your game. Those below it are Silt's.
};

/// Bits for a reaction's `sides`: where the second pixel lies, seen from the first.
enum {
    SILT_SIDE_RIGHT = 1,
    SILT_SIDE_BELOW = 2,
    SILT_SIDE_LEFT = 4,
    SILT_SIDE_ABOVE = 8,
    SILT_SIDE_ANY = 15
};

/// The kinds of material. The kind decides how a pixel moves.
enum {
    SILT_KIND_AIR,    ///< Empty space. Only SILT_AIR is of this kind.
    SILT_KIND_SOLID,  ///< Never moves.
    SILT_KIND_POWDER, ///< Falls, and forms heaps.
    SILT_KIND_LIQUID, ///< Falls, spreads and levels out.
    SILT_KIND_GAS     ///< Rises or sinks, and spreads.
};

/// The flags that each pixel stores. A new pixel gets them from its material.
enum {
    SILT_PIXEL_SOLID = 1,        ///< Bodies and particles collide with it.
    SILT_PIXEL_TRANSPARENT = 2,  ///< Line-of-sight rays pass through it.
    SILT_PIXEL_DESTRUCTIBLE = 4, ///< Digging, blasts and acid remove it.
    SILT_PIXEL_USER = 8,         ///< For your game's own use. It moves with the pixel.
    SILT_PIXEL_FLAGS = 15        ///< All four flags.
};

/// The properties of a material. The defaults depend on its kind: see docs/materials.md.
typedef struct silt_material {
    uint32_t struct_size;
    uint32_t kind;                      ///< A SILT_KIND_ value.
    char name[SILT_MATERIAL_NAME_SIZE]; ///< 1 to 31 bytes of UTF-8. Matching ignores ASCII case.
    uint32_t color;                     ///< 0xRRGGBB.
    uint32_t flags;                     ///< SILT_PIXEL_ flags for new pixels.
    float color_noise;                  ///< How much the brightness of new pixels varies, 0 to 1.
    float glow;                         ///< How much brighter it is drawn, 0 to 1.
    float density;        ///< 0.000001 to 1000, where water is 1. Pixels sink through a less dense liquid.
    float friction;       ///< The friction coefficient against bodies, 0 to 100.
    float restitution;    ///< Bounciness against bodies, 0 to 1.
    float hardness;       ///< Resistance to blasts, 0 to 1. See `power` in silt_blast.
    float viscosity;      ///< For a liquid, from 0 (like water) to 1 (barely flows).
    float heap_angle;     ///< For a powder, the angle of repose: 10 to 60 degrees.
    float lifetime;       ///< The mean time until a pixel decays, up to 3600 s. 0 means never.
    uint32_t decays_into; ///< The id of the material that a decayed pixel becomes.
    /// 0 to 256 px. If it is above 0, a pixel explodes when it burns or a reaction changes it. A little of
    /// the material has a blast of this radius, and a heap has a larger one.
    float blast_radius;
    uint32_t tags; ///< SILT_TAG_ bits.
    /// For a gas: from 1, which rises, to -1, which sinks as fast and forms pools. Default: 1.
    float buoyancy;
    /// For a powder: if it is above 0, the powder is light, and drifts down at this speed, up to 60 px/s.
    float fall_speed;
    /// How readily it lights, 0 to 1: the chance per step that a flame on it spreads. 0 means that it does
    /// not burn, and then the fields that follow have no effect.
    float flammability;
    float burn_time;      ///< The mean time that a pixel lasts against a hot one, up to 3600 s. Default: 1.
    uint32_t flame;       ///< The id of the gas that it burns with. Default: SILT_FIRE.
    uint32_t smoke;       ///< The id of the gas that it gives off besides. Default: SILT_SMOKE.
    float smoke_fraction; ///< How much of what it gives off is smoke, 0 to 1. Default: 0.2.
    uint32_t ash;         ///< The id of what a burnt pixel leaves. Default: SILT_AIR, for nothing.
    float ash_fraction;   ///< The fraction of burnt pixels that leave ash, 0 to 1. Default: 1.
} silt_material;

/// A rule for two materials that touch. In each step, two pixels that share an edge and have the materials in
/// `between` change to the materials in `into`, with probability `chance`. A pixel that keeps its material is
/// left untouched. A pixel of a destructible material never changes if its SILT_PIXEL_DESTRUCTIBLE flag has
/// been cleared.
typedef struct silt_reaction {
    uint32_t struct_size;
    uint32_t between[2]; ///< The ids of the two materials that react.
    uint32_t into[2];    ///< `between[0]` becomes `into[0]`, and `between[1]` becomes `into[1]`.
    float chance;        ///< The probability per step, 0 to 1. Default: 1.
    uint32_t tags[2];    ///< The SILT_TAG_ bits for a side that is SILT_ANY_TAGGED, and 0 for any other.
    uint32_t sides;      ///< SILT_SIDE_ bits, at least one. Default: SILT_SIDE_ANY.
} silt_reaction;

/// Fills `material` with the defaults for the given kind. You must still give it a name.
/// Threads: any thread.
SILT_API void silt_material_init(silt_material *material, size_t size, uint32_t kind);

/// Adds a material, and stores its id in `id` unless that is null. If a material with this name exists, it is
/// updated instead, and its existing pixels keep their colours and flags. Fails with SILT_ERROR_ARGUMENT if
/// that would change air or change a material's kind, and with SILT_ERROR_LIMIT if there would be more than
/// SILT_MAX_MATERIALS.
/// Threads: exclusive access.
SILT_API silt_status silt_material_define(silt_world *world, const silt_material *material, uint32_t *id);

/// Copies a material's properties into `material`. Fails with SILT_ERROR_ARGUMENT if no material has this id.
/// Threads: shared access.
SILT_API silt_status silt_material_get(const silt_world *world, uint32_t id, silt_material *material,
                                       size_t size);

/// Looks up a material's id by name. Fails with SILT_ERROR_ARGUMENT if no material has this name.
/// Threads: shared access.
SILT_API silt_status silt_material_find(const silt_world *world, const char *name, uint32_t *id);

/// Returns the number of materials, or 0 if `world` is null. Ids run from 0 to this number minus 1.
/// Threads: shared access.
SILT_API uint32_t silt_material_count(const silt_world *world);

/// Adds one of Silt's stock materials, with its reactions and the other presets that it can turn into, and
/// stores its id in `id` unless that is null. A material that the world already has by that name is left as
/// it is, and so is a reaction. Fails with SILT_ERROR_ARGUMENT if no preset has this name, and with
/// SILT_ERROR_LIMIT if the materials or the reactions do not fit.
/// Threads: exclusive access.
SILT_API silt_status silt_material_add_preset(silt_world *world, const char *name, uint32_t *id);

/// Returns the name of a preset as a static string, or null if `index` is beyond the last. They are numbered
/// from 0. docs/materials.md describes them.
/// Threads: any thread.
SILT_API const char *silt_material_preset_name(uint32_t index);

/// Fills `reaction` with the defaults.
/// Threads: any thread.
SILT_API void silt_reaction_init(silt_reaction *reaction, size_t size);

/// Adds a reaction, or replaces the existing one between the same two materials or tags. To turn a reaction
/// off, give it a chance of 0. Fails with SILT_ERROR_ARGUMENT if it pairs air with air or with
/// SILT_ANY_DESTRUCTIBLE, and with SILT_ERROR_LIMIT if there would be more than SILT_MAX_REACTIONS.
/// Threads: exclusive access.
SILT_API silt_status silt_reaction_define(silt_world *world, const silt_reaction *reaction);

/// Returns the number of reactions, or 0 if `world` is null.
/// Threads: shared access.
SILT_API uint32_t silt_reaction_count(const silt_world *world);

/// Copies a reaction into `reaction`. Reactions are numbered from 0, in the order in which they were defined.
/// Fails with SILT_ERROR_ARGUMENT unless `index` is less than silt_reaction_count.
/// Threads: shared access.
SILT_API silt_status silt_reaction_get(const silt_world *world, uint32_t index, silt_reaction *reaction,
                                       size_t size);

SILT_END_DECLS

#endif
