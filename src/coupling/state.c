// The coupling layer's state: the bodies that have yet to push loose pixels out of their way, how long
// the particles have been stuck, and what destruction and blasts have left for the next step.
#include "coupling/state.h"

#include "coupling/coupling.h"

#define RECORD arrival
static const field ARRIVAL_FIELDS[] = {
    {FIELD("body", id)},
};
#undef RECORD

#define RECORD coupling
static const field SLEEP_FIELDS[] = {
    {FIELD("quiet_steps", quiet_steps), RANGE(0, UINT16_MAX)},
};
#undef RECORD

#define RECORD notice
static const field NOTICE_FIELDS[] = {
    {FIELD("kind", kind), RANGE(0, SILT_EVENT_PIECE_STUCK)},
    {FIELD("body", body)},
    {FIELD("other", other)},
    {FIELD("user_data", user_data)},
    {FIELD("other_user_data", other_user_data)},
    {FIELD("joint", joint)},
    {FIELD("position", at), WITHIN(MAX_STORED_POSITION)},
    {SCRATCH(unused)},
};
#undef RECORD

#define RECORD fuse
static const field FUSE_FIELDS[] = {
    {FIELD("position", at), WITHIN(2.0 * SILT_MAX_WORLD_SIZE)},
    {FIELD("radius", radius), RANGE(0, 256)}, // the range of a material's blast radius
    {FIELD("material", material), RANGE(0, SILT_MAX_MATERIALS - 1)},
};
#undef RECORD

#define RECORD logged_blast
static const field BLAST_FIELDS[] = {
    {FIELD("position", center)},
    {FIELD("radius", radius), RANGE(0, 4096)}, // the range of a blast's radius
    {FIELD("material", material), RANGE(0, SILT_MAX_MATERIALS - 1)},
    {FIELD("hit_count", hit_count)},
    {SCRATCH(unused)},
};
#undef RECORD

#define RECORD silt_blast_hit
static const field BLAST_HIT_FIELDS[] = {
    {FIELD("body", body)}, {FIELD("impulse", impulse)},     {FIELD("exposure", exposure), RANGE(0, 1)},
    {SCRATCH(reserved)},   {FIELD("user_data", user_data)},
};
#undef RECORD

static silt_status check_blasts(void *owner)
{
    const blast_log *log = &((coupling *)owner)->blast_log;
    uint64_t claimed = 0;
    for (uint32_t i = 0; i < log->blasts.count; i++)
        claimed += log->blasts.at[i].hit_count;
    return claimed == log->hits.count ? SILT_OK
                                      : FAIL(SILT_ERROR_FORMAT, "the hits of its blasts do not add up");
}

#define RECORD coupling
static const field NUMBERING_FIELDS[] = {
    {FIELD("next_number", destruction.next_number)},
};
#undef RECORD

#define RECORD flash
static const field FLASH_FIELDS[] = {
    {FIELD("step", step)},
    {FIELD("position", at), RANGE(0, SILT_MAX_WORLD_SIZE)},
    {FIELD("radius", radius), RANGE(0, 4096)}, // the range of a blast's radius
    {SCRATCH(unused)},
};
#undef RECORD

#define OWNER coupling
static const state_section SECTIONS[] = {
    {"arrivals", SILT_PART_ACTIVITY, TABLE(arrivals, ARRIVAL_FIELDS, ANY_COUNT)},
    {"particle_sleep", SILT_PART_ACTIVITY, COUNTERS(SLEEP_FIELDS)},
    {"notices", SILT_PART_ACTIVITY, TABLE(destruction.notices, NOTICE_FIELDS, ANY_COUNT)},
    {"fuses", SILT_PART_ACTIVITY, TABLE(destruction.fuses, FUSE_FIELDS, ANY_COUNT)},
    {"blasts", SILT_PART_ACTIVITY, TABLE(blast_log.blasts, BLAST_FIELDS, ANY_COUNT), .check = check_blasts},
    {"blast_hits", SILT_PART_ACTIVITY, TABLE(blast_log.hits, BLAST_HIT_FIELDS, ANY_COUNT)},
    {"flashes", SILT_PART_ACTIVITY, TABLE(flashes, FLASH_FIELDS, MAX_FLASHES)},
    {"piece_numbering", SILT_PART_RULES, COUNTERS(NUMBERING_FIELDS)},
};

const state_module sl_coupling_state = {SECTIONS, COUNT_OF(SECTIONS)};
