// A change here is a change of format: it needs a new version, and the old layouts kept to read old files.
//
// Settings that a public function checks are checked by that function when they are loaded, and have no range
// here.
#include "state/schema.h"

#include "bodies/store/records.h"
#include "terrain/layers.h"

// These are well beyond what a step leaves, and well short of overflowing the next.
#define FARTHEST (0x1p27 * 0x1p32) // a position
#define FASTEST 1e7                // px/s or rad/s, and px in one step
#define LIGHTEST 1e4               // an inverse mass
#define HARDEST 1e24               // an impulse
#define NO_LIMIT UINT32_MAX

#define RECORD silt_world_config
static const field CONFIG_FIELDS[] = {
    FIELD_ANY(width),
    FIELD_ANY(height),
    FIELD_ANY(edges),
    FIELD_ANY(seed),
    FIELD_PAIR(gravity, FLT_MAX),
    FIELD_ANY(step_seconds),
    FIELD_ANY(substeps),
    FIELD_ANY(sleep),
    FIELD_ANY(particle_size),
    FIELD_ANY(settle),
    FIELD_ANY(splash),
    FIELD_ANY(splash_budget),
    FIELD_ANY(particle_limit),
};
static const layout CONFIG = LAYOUT("rules", 1, CONFIG_FIELDS);
#undef RECORD

#define RECORD counters
static const field COUNTER_FIELDS[] = {
    FIELD_ANY(step),      FIELD_ANY(next_leveling), FIELD(leveling_period, 0, 1024),
    FIELD_ANY(free_slot), FIELD_ANY(free_joint),
};
static const layout COUNTERS = LAYOUT("counters", 1, COUNTER_FIELDS);
#undef RECORD

#define RECORD silt_material
static const field MATERIAL_FIELDS[] = {
    FIELD_ANY(kind),        FIELD_ANY(name),        FIELD_ANY(color),        FIELD_ANY(flags),
    FIELD_ANY(color_noise), FIELD_ANY(glow),        FIELD_ANY(density),      FIELD_ANY(friction),
    FIELD_ANY(restitution), FIELD_ANY(hardness),    FIELD_ANY(viscosity),    FIELD_ANY(heap_angle),
    FIELD_ANY(lifetime),    FIELD_ANY(decays_into), FIELD_ANY(blast_radius),
};
static const layout MATERIALS = LAYOUT("materials", SILT_MAX_MATERIALS, MATERIAL_FIELDS);
#undef RECORD

#define RECORD silt_reaction
static const field REACTION_FIELDS[] = {
    FIELD_ANY(between[0]), FIELD_ANY(between[1]), FIELD_ANY(into[0]), FIELD_ANY(into[1]), FIELD_ANY(chance),
};
static const layout REACTIONS = LAYOUT("reactions", SILT_MAX_REACTIONS, REACTION_FIELDS);
#undef RECORD

#define RECORD pixel
static const field COLOR_FIELDS[] = {FIELD_ANY(packed_color), FIELD(material, 0, SILT_MAX_MATERIALS - 1)};
static const layout COLORS = LAYOUT("palettes", MAX_COLORS, COLOR_FIELDS);
#undef RECORD

#define RECORD awake_tile
static const field AWAKE_TILE_FIELDS[] = {FIELD_PAIR(at, SILT_MAX_WORLD_SIZE), FIELD(needs_leveling, 0, 1)};
static const layout AWAKE_TILES = LAYOUT("awake tiles", NO_LIMIT, AWAKE_TILE_FIELDS);
#undef RECORD

#define RECORD slot_record
static const field SLOT_FIELDS[] = {
    FIELD(set, 0, SET_NONE),
    FIELD_PAIR(body.at, FARTHEST),
    FIELD_PAIR(body.velocity, FASTEST),
    FIELD(body.spin, -FASTEST, FASTEST),
    FIELD(body.angle, -4, 4),
    FIELD(body.radius, 0, SILT_MAX_RADIUS),
    FIELD(body.inverse_mass, 0, LIGHTEST),
    FIELD_PAIR(body.moved, FASTEST),
    FIELD_ANY(body.category),
    FIELD_ANY(body.cached_count),
    FIELD_ANY(body.still_steps),
    FIELD_ANY(body.flags),
    FIELD_ANY(cold.user_data),
    FIELD_ANY(cold.shooter),
    FIELD_ANY(cold.lifetime),
    FIELD_ANY(cold.joints),
    FIELD_PAIR(cold.force, FLT_MAX),
    FIELD_ANY(cold.torque),
    FIELD_ANY(cold.density),
    FIELD_ANY(cold.friction),
    FIELD_ANY(cold.damping),
    FIELD_ANY(cold.spin_damping),
    FIELD_ANY(cold.gravity_scale),
    FIELD_ANY(cold.type),
    FIELD_ANY(cold.color),
    FIELD_ANY(cold.generation),
    FIELD_ANY(cold.next),
    FIELD(surface.friction_root, 0, 10),
    FIELD_ANY(surface.restitution),
    FIELD_ANY(surface.rolling_resistance),
    FIELD_ANY(surface.mask),
};
static const layout SLOTS = LAYOUT("bodies", 2 * SILT_MAX_BODIES, SLOT_FIELDS);
#undef RECORD

#define RECORD cached_contact
static const field IMPULSE_FIELDS[] = {
    FIELD_ANY(partner),
    FIELD(normal, -HARDEST, HARDEST),
    FIELD(tangent, -HARDEST, HARDEST),
    FIELD(rolling, -HARDEST, HARDEST),
};
static const layout IMPULSES = LAYOUT("contacts", NO_LIMIT, IMPULSE_FIELDS);
#undef RECORD

#define RECORD joint
static const field JOINT_FIELDS[] = {
    FIELD_PAIR(anchor, FARTHEST),
    FIELD_ANY(user_data),
    FIELD_PAIR(offsets[0], FLT_MAX),
    FIELD_PAIR(offsets[1], FLT_MAX),
    FIELD_ANY(ends[0]),
    FIELD_ANY(ends[1]),
    FIELD_ANY(kind),
    FIELD_ANY(length),
    FIELD_ANY(break_force),
    FIELD_ANY(hertz),
    FIELD_ANY(damping_ratio),
    FIELD_ANY(motor_speed),
    FIELD_ANY(motor_torque),
    FIELD_ANY(forces[0]),
    FIELD_ANY(forces[1]),
    FIELD_ANY(generation),
    FIELD_ANY(next[0]),
    FIELD_ANY(next[1]),
};
static const layout JOINTS = LAYOUT("joints", 2 * SILT_MAX_JOINTS, JOINT_FIELDS);
#undef RECORD

#define RECORD walker
static const field WALKER_FIELDS[] = {
    FIELD_ANY(slot),
    FIELD_ANY(ground_kind),
    FIELD_ANY(ground),
    FIELD_PAIR(normal, 2),
    FIELD_PAIR(ground_velocity, FASTEST),
    FIELD_ANY(speed),
    FIELD_ANY(step_height),
    FIELD_ANY(slope_limit),
    FIELD_ANY(acceleration),
    FIELD_ANY(air_acceleration),
    FIELD_ANY(climbed),
    FIELD_ANY(descended),
    FIELD_ANY(material),
    FIELD_ANY(blocked),
};
static const layout WALKERS = LAYOUT("walkers", SILT_MAX_BODIES, WALKER_FIELDS);
#undef RECORD

#define RECORD route
static const field ROUTE_FIELDS[] = {
    FIELD_ANY(slot), FIELD_ANY(first), FIELD_ANY(count), FIELD_ANY(mode), FIELD_ANY(leg), FIELD_ANY(speed),
};
static const layout ROUTES = LAYOUT("routes", SILT_MAX_BODIES, ROUTE_FIELDS);
#undef RECORD

#define RECORD position
static const field POINT_FIELDS[] = {FIELD(x, -FARTHEST, FARTHEST), FIELD(y, -FARTHEST, FARTHEST)};
static const layout ROUTE_POINTS = LAYOUT("route points", NO_LIMIT, POINT_FIELDS);
#undef RECORD

#define RECORD detector
static const field DETECTOR_FIELDS[] = {FIELD_ANY(slot), FIELD_ANY(wet)};
static const layout DETECTORS = LAYOUT("detectors", SILT_MAX_BODIES, DETECTOR_FIELDS);
#undef RECORD

#define RECORD overlap
static const field OVERLAP_FIELDS[] = {
    FIELD_ANY(sensor),       FIELD_ANY(visitor),       FIELD_ANY(sensor_data),
    FIELD_ANY(visitor_data), FIELD_PAIR(at, FARTHEST),
};
static const layout OVERLAPS = LAYOUT("overlaps", NO_LIMIT, OVERLAP_FIELDS);
#undef RECORD

#define RECORD particle_motion
static const field MOTION_FIELDS[] = {FIELD_ANY(x), FIELD_ANY(y), FIELD_PAIR(velocity, FASTEST)};
static const layout MOTIONS = LAYOUT("particles", SILT_MAX_PARTICLES, MOTION_FIELDS);
#undef RECORD

#define RECORD particle_payload
static const field LOAD_FIELDS[] = {
    FIELD(packed_color, 0, PACKED_STATELESS),
    FIELD(material, 1, UINT8_MAX),
    FIELD(pixels, 1, UINT8_MAX),
    FIELD_ANY(rest_steps),
};
static const layout LOADS = LAYOUT("particles", SILT_MAX_PARTICLES, LOAD_FIELDS);
#undef RECORD

#define RECORD cached_pressure
#define PRESSURES(row)                                                                                       \
    FIELD_ANY(pressure[(row)*BLOCK]), FIELD_ANY(pressure[(row)*BLOCK + 1]),                                  \
        FIELD_ANY(pressure[(row)*BLOCK + 2]), FIELD_ANY(pressure[(row)*BLOCK + 3]),                          \
        FIELD_ANY(pressure[(row)*BLOCK + 4]), FIELD_ANY(pressure[(row)*BLOCK + 5]),                          \
        FIELD_ANY(pressure[(row)*BLOCK + 6]), FIELD_ANY(pressure[(row)*BLOCK + 7])
static const field BLOCK_FIELDS[] = {
    FIELD_ANY(key), FIELD_ANY(wet), FIELD_ANY(fast), PRESSURES(0), PRESSURES(1), PRESSURES(2),
    PRESSURES(3),   PRESSURES(4),   PRESSURES(5),    PRESSURES(6), PRESSURES(7),
};
static const layout BLOCKS = LAYOUT("pressures", NO_LIMIT, BLOCK_FIELDS);
#undef RECORD

#define RECORD silt_rect
static const field RECT_FIELDS[] = {FIELD_ANY(x), FIELD_ANY(y), FIELD_ANY(width), FIELD_ANY(height)};
static const layout RECT = LAYOUT("rectangle", 1, RECT_FIELDS);
#undef RECORD

// Whoever adds to one of these must add its field above.
_Static_assert(sizeof(silt_world_config) == 64 && sizeof(silt_material) == 92 && sizeof(cold_data) == 72 &&
                   sizeof(surface) == 16 && sizeof(cached_contact) == 16 && sizeof(joint) == 96 &&
                   sizeof(walker) == 64 && sizeof(route) == 24 && sizeof(detector) == 8 &&
                   sizeof(overlap) == 48 && sizeof(particle_motion) == 16 && sizeof(particle_payload) == 8 &&
                   sizeof(cached_pressure) == 280,
               "every field of the state is stored");

_Static_assert(BODY_AFLOAT == 256 && BODY_REPORTS_SHIFT == 9 && SET_NONE == 4,
               "flags and sets are stored as they are");

const layout *sl_layout(uint32_t name)
{
    static const layout *const LAYOUTS[RECORD_COUNT] = {
        [TABLE_REACTIONS] = &REACTIONS,
        [TABLE_JOINTS] = &JOINTS,
        [TABLE_WALKERS] = &WALKERS,
        [TABLE_ROUTES] = &ROUTES,
        [TABLE_ROUTE_POINTS] = &ROUTE_POINTS,
        [TABLE_DETECTORS] = &DETECTORS,
        [TABLE_OVERLAPS] = &OVERLAPS,
        [TABLE_PARTICLE_MOTIONS] = &MOTIONS,
        [TABLE_PARTICLE_PAYLOADS] = &LOADS,
        [TABLE_PRESSURE_CACHE] = &BLOCKS,
        [RECORD_CONFIG] = &CONFIG,
        [RECORD_COUNTERS] = &COUNTERS,
        [RECORD_MATERIAL] = &MATERIALS,
        [RECORD_AWAKE_TILE] = &AWAKE_TILES,
        [RECORD_SLOT] = &SLOTS,
        [RECORD_CACHED_CONTACT] = &IMPULSES,
        [RECORD_COLOR] = &COLORS,
        [RECORD_RECT] = &RECT,
    };
    return LAYOUTS[name];
}
