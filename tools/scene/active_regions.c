// Reads lists of rectangles, and makes them the world's active regions.
#include "scene/active_regions.h"

static bool read_regions(reader *in, const field *field, const node *value, void *member)
{
    region_list *regions = member;
    if (!expect_kind(in, field->key, value, NODE_LIST))
        return false;
    EACH_ITEM (item, value) {
        if (regions->count == MAX_SCENE_REGIONS)
            return FAIL_AT(in, item, "a scene may have at most %d active regions at once", MAX_SCENE_REGIONS);
        if (!read_rect(in, field, item, &regions->items[regions->count++]))
            return false;
    }
    return true;
}

static silt_status set_regions(scene *scene, const action *action)
{
    return silt_world_set_active_regions(scene->world, action->regions.items, action->regions.count);
}

const action_kind ACTIVE_REGIONS_ACTION = {
    set_regions, .value = FIELD("active_regions", read_regions, action, regions, WITHIN(MAX_COORDINATE))};

bool load_active_regions(reader *in, const node *value)
{
    region_list regions = {0};
    return read_regions(in, &ACTIVE_REGIONS_ACTION.value, value, &regions) &&
           expect_ok(in, value, silt_world_set_active_regions(in->world, regions.items, regions.count));
}
