/// Materials and the reactions between them. Both are data, and the built-in ones use the same tables.
#ifndef SILT_MATERIAL_H
#define SILT_MATERIAL_H

#include "core.h"

SILT_BEGIN_DECLS

enum {
    SILT_MAX_MATERIALS = 256, ///< Counting the built-in ones.
    SILT_MAX_REACTIONS = 4096,
    SILT_MATERIAL_NAME_SIZE = 32
};

/// The ids of the built-in materials. A world's own follow them.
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
    SILT_BUILTIN_MATERIALS,
    /// As the second of a reaction's `between`: any destructible pixel of a solid or a powder.
    SILT_ANY_DESTRUCTIBLE = SILT_MAX_MATERIALS
};

enum {
    SILT_KIND_AIR, ///< Only air has it.
    SILT_KIND_SOLID,
    SILT_KIND_POWDER,
    SILT_KIND_LIQUID,
    SILT_KIND_GAS
};

/// A pixel's own flags. Its material gives their first values.
enum {
    SILT_PIXEL_SOLID = 1,        ///< Bodies and particles collide with it.
    SILT_PIXEL_TRANSPARENT = 2,  ///< Sight rays pass it.
    SILT_PIXEL_DESTRUCTIBLE = 4, ///< Digging, blasts and acid remove it.
    SILT_PIXEL_USER = 8,         ///< The game's own. It moves with the pixel.
    SILT_PIXEL_FLAGS = 15        ///< All four.
};

typedef struct silt_material {
    uint32_t struct_size;
    uint32_t kind;
    char name[SILT_MATERIAL_NAME_SIZE]; ///< 1 to 31 bytes of UTF-8. The case of A to Z is ignored.
    uint32_t color;                     ///< 0xRRGGBB.
    uint32_t flags;                     ///< SILT_PIXEL_ flags for new pixels.
    float color_noise;                  ///< 0 to 1: how far the brightness of new pixels varies.
    float glow;                         ///< 0 to 1: light added when drawing.
    float density;                      ///< 0.000001 to 1000. Denser pixels sink through lighter liquid.
    float friction;                     ///< 0 to 100.
    float restitution;                  ///< 0 to 1.
    float hardness;                     ///< 0 to 1: see silt_blast's `power`.
    float viscosity;                    ///< Of a liquid: from 0, like water, to 1, which barely flows.
    float heap_angle;                   ///< Of a powder: 10 to 60 degrees.
    float lifetime;                     ///< Mean seconds until a pixel decays, up to 3600. 0: it never does.
    uint32_t decays_into;               ///< A material id.
    float blast_radius;                 ///< 0 to 256 px. Over 0, a pixel explodes when a reaction changes it.
} silt_material;

/// Once a step, each pair of pixels that share an edge and are of the materials `between` becomes `into`,
/// in that order, with probability `chance`. A pixel whose material stays the same is left as it is. A pixel
/// that was made indestructible, against its material, never changes.
typedef struct silt_reaction {
    uint32_t struct_size;
    uint32_t between[2];
    uint32_t into[2];
    float chance; ///< 0 to 1. Default: 1.
} silt_reaction;

/// Fills `material` with the defaults for a kind. It still needs a name.
SILT_API void silt_material_init(silt_material *material, size_t size, uint32_t kind);

/// Adds a material and gives its id; `id` may be null. Under a name that exists it changes that material,
/// which must keep its kind; pixels already there keep their colours and flags. Air cannot be changed.
SILT_API silt_status silt_material_define(silt_world *world, const silt_material *material, uint32_t *id);

SILT_API silt_status silt_material_get(const silt_world *world, uint32_t id, silt_material *material,
                                       size_t size);

/// Fails with SILT_ERROR_ARGUMENT if no material has the name.
SILT_API silt_status silt_material_find(const silt_world *world, const char *name, uint32_t *id);

/// Ids run from 0 to one less than this.
SILT_API uint32_t silt_material_count(const silt_world *world);

SILT_API void silt_reaction_init(silt_reaction *reaction, size_t size);

/// Adds a reaction, or replaces the one between the same two materials. A chance of 0 turns it off.
SILT_API silt_status silt_reaction_define(silt_world *world, const silt_reaction *reaction);

/// Indices run from 0 to one less than this, in the order of definition.
SILT_API uint32_t silt_reaction_count(const silt_world *world);
SILT_API silt_status silt_reaction_get(const silt_world *world, uint32_t index, silt_reaction *reaction,
                                       size_t size);

SILT_END_DECLS

#endif
