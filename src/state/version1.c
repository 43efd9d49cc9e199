// The sections of version 1, in the order in which its files have them. Released files depend on every line
// here, so none may change.
#include "state/version1.h"

static const stored_field CONFIG[] = {
    {"width", TYPE_I32, 1},          {"height", TYPE_I32, 1},  {"edges", TYPE_U32, 1},
    {"seed", TYPE_U64, 1},           {"gravity", TYPE_F32, 2}, {"step_seconds", TYPE_F32, 1},
    {"substeps", TYPE_U32, 1},       {"sleep", TYPE_U32, 1},   {"particle_size", TYPE_U32, 1},
    {"settle", TYPE_U32, 1},         {"splash", TYPE_U32, 1},  {"splash_budget", TYPE_U32, 1},
    {"particle_limit", TYPE_U32, 1},
};

static const stored_field WORLD_COUNTERS[] = {
    {"step", TYPE_U64, 1},
};

static const stored_field LEVELING[] = {
    {"next_step", TYPE_U64, 1},
    {"period", TYPE_U32, 1},
};

static const stored_field BODY_COUNTERS[] = {
    {"free_slot", TYPE_U32, 1},
};

static const stored_field JOINT_COUNTERS[] = {
    {"free_joint", TYPE_U32, 1},
};

static const stored_field MATERIALS[] = {
    {"kind", TYPE_U32, 1},     {"name", TYPE_U8, 32},        {"color", TYPE_U32, 1},
    {"flags", TYPE_U32, 1},    {"color_noise", TYPE_F32, 1}, {"glow", TYPE_F32, 1},
    {"density", TYPE_F32, 1},  {"friction", TYPE_F32, 1},    {"restitution", TYPE_F32, 1},
    {"hardness", TYPE_F32, 1}, {"viscosity", TYPE_F32, 1},   {"heap_angle", TYPE_F32, 1},
    {"lifetime", TYPE_F32, 1}, {"decays_into", TYPE_U32, 1}, {"blast_radius", TYPE_F32, 1},
};

static const stored_field REACTIONS[] = {
    {"between", TYPE_U32, 2},
    {"into", TYPE_U32, 2},
    {"chance", TYPE_F32, 1},
};

static const stored_field JOINTS[] = {
    {"anchor", TYPE_I64, 2},      {"user_data", TYPE_U64, 1},    {"offsets", TYPE_F32, 4},
    {"ends", TYPE_U32, 2},        {"kind", TYPE_U32, 1},         {"length", TYPE_F32, 1},
    {"break_force", TYPE_F32, 1}, {"hertz", TYPE_F32, 1},        {"damping_ratio", TYPE_F32, 1},
    {"motor_speed", TYPE_F32, 1}, {"motor_torque", TYPE_F32, 1}, {"forces", TYPE_F32, 2},
    {"generation", TYPE_U32, 1},  {"next", TYPE_U32, 2},
};

static const stored_field WALKERS[] = {
    {"slot", TYPE_U32, 1},
    {"ground_kind", TYPE_U32, 1},
    {"ground", TYPE_U64, 1},
    {"normal", TYPE_F32, 2},
    {"ground_velocity", TYPE_F32, 2},
    {"speed", TYPE_F32, 1},
    {"step_height", TYPE_F32, 1},
    {"slope_limit", TYPE_F32, 1},
    {"acceleration", TYPE_F32, 1},
    {"air_acceleration", TYPE_F32, 1},
    {"climbed", TYPE_F32, 1},
    {"descended", TYPE_F32, 1},
    {"material", TYPE_U16, 1},
    {"blocked", TYPE_U16, 1},
};

static const stored_field ROUTES[] = {
    {"slot", TYPE_U32, 1}, {"first_point", TYPE_U32, 1}, {"point_count", TYPE_U32, 1},
    {"mode", TYPE_U32, 1}, {"leg", TYPE_U32, 1},         {"speed", TYPE_F32, 1},
};

static const stored_field ROUTE_POINTS[] = {
    {"x", TYPE_I64, 1},
    {"y", TYPE_I64, 1},
};

static const stored_field DETECTORS[] = {
    {"slot", TYPE_U32, 1},
    {"wet", TYPE_U32, 1},
};

static const stored_field OVERLAPS[] = {
    {"sensor", TYPE_U64, 1},       {"visitor", TYPE_U64, 1},  {"sensor_data", TYPE_U64, 1},
    {"visitor_data", TYPE_U64, 1}, {"position", TYPE_I64, 2},
};

static const stored_field PARTICLE_MOTIONS[] = {
    {"x", TYPE_I32, 1},
    {"y", TYPE_I32, 1},
    {"velocity", TYPE_F32, 2},
};

static const stored_field PARTICLE_PAYLOADS[] = {
    {"color", TYPE_U32, 1},
    {"material", TYPE_U8, 1},
    {"pixels", TYPE_U8, 1},
    {"rest_steps", TYPE_U8, 1},
};

static const stored_field PRESSURES[] = {
    {"key", TYPE_U64, 1},
    {"wet", TYPE_U64, 1},
    {"fast", TYPE_U64, 1},
    {"pressure", TYPE_F32, 64},
};

static const stored_field BODIES[] = {
    {"set", TYPE_U32, 1},           {"position", TYPE_I64, 2},      {"velocity", TYPE_F32, 2},
    {"spin", TYPE_F32, 1},          {"angle", TYPE_F32, 1},         {"radius", TYPE_F32, 1},
    {"inverse_mass", TYPE_F32, 1},  {"last_move", TYPE_F32, 2},     {"category", TYPE_U32, 1},
    {"contact_count", TYPE_U8, 1},  {"still_steps", TYPE_U8, 1},    {"flags", TYPE_U16, 1},
    {"user_data", TYPE_U64, 1},     {"shooter", TYPE_U64, 1},       {"lifetime", TYPE_F32, 1},
    {"first_joint", TYPE_U32, 1},   {"force", TYPE_F32, 2},         {"torque", TYPE_F32, 1},
    {"density", TYPE_F32, 1},       {"friction", TYPE_F32, 1},      {"damping", TYPE_F32, 1},
    {"spin_damping", TYPE_F32, 1},  {"gravity_scale", TYPE_F32, 1}, {"type", TYPE_U32, 1},
    {"color", TYPE_U32, 1},         {"generation", TYPE_U32, 1},    {"next", TYPE_U32, 1},
    {"friction_root", TYPE_F32, 1}, {"restitution", TYPE_F32, 1},   {"rolling_resistance", TYPE_F32, 1},
    {"mask", TYPE_U32, 1},
};

static const stored_field CONTACTS[] = {
    {"partner", TYPE_U32, 1},
    {"normal", TYPE_F32, 1},
    {"tangent", TYPE_F32, 1},
    {"rolling", TYPE_F32, 1},
};

static const stored_field AWAKE_TILES[] = {
    {"position", TYPE_I32, 2},
    {"needs_leveling", TYPE_U32, 1},
};

typedef struct frozen_section {
    const char *tag;
    const stored_field *fields;
    uint32_t field_count;
    bool is_table; // A table starts with its count. Any other section is one record.
} frozen_section;

static const frozen_section SECTIONS[] = {
    {"config", CONFIG, COUNT_OF(CONFIG), false},
    {"world_counters", WORLD_COUNTERS, COUNT_OF(WORLD_COUNTERS), false},
    {"leveling", LEVELING, COUNT_OF(LEVELING), false},
    {"body_counters", BODY_COUNTERS, COUNT_OF(BODY_COUNTERS), false},
    {"joint_counters", JOINT_COUNTERS, COUNT_OF(JOINT_COUNTERS), false},
    {"materials", MATERIALS, COUNT_OF(MATERIALS), true},
    {"reactions", REACTIONS, COUNT_OF(REACTIONS), true},
    {"joints", JOINTS, COUNT_OF(JOINTS), true},
    {"walkers", WALKERS, COUNT_OF(WALKERS), true},
    {"routes", ROUTES, COUNT_OF(ROUTES), true},
    {"route_points", ROUTE_POINTS, COUNT_OF(ROUTE_POINTS), true},
    {"detectors", DETECTORS, COUNT_OF(DETECTORS), true},
    {"overlaps", OVERLAPS, COUNT_OF(OVERLAPS), true},
    {"particle_motions", PARTICLE_MOTIONS, COUNT_OF(PARTICLE_MOTIONS), true},
    {"particle_payloads", PARTICLE_PAYLOADS, COUNT_OF(PARTICLE_PAYLOADS), true},
    {"pressures", PRESSURES, COUNT_OF(PRESSURES), true},
    {"bodies", BODIES, COUNT_OF(BODIES), true},
    {"contacts", CONTACTS, COUNT_OF(CONTACTS), true},
    {"awake_tiles", AWAKE_TILES, COUNT_OF(AWAKE_TILES), true},
};

silt_status sl_read_version1_header(reader *reader, uint32_t index, section_header *header)
{
    // A region lacks the last section, which is that of the awake tiles.
    const size_t count = COUNT_OF(SECTIONS) - (reader->frame.kind == FRAME_REGION);
    header->tag[0] = '\0';
    if (index == count)
        return SILT_OK;
    const frozen_section *section = &SECTIONS[index];
    memcpy(header->tag, section->tag, strlen(section->tag) + 1);
    memcpy(header->fields, section->fields, section->field_count * sizeof *section->fields);
    header->field_count = section->field_count;
    header->record_count = 1;
    return section->is_table ? sl_read(reader, &header->record_count, sizeof header->record_count) : SILT_OK;
}
