// Holds the defaults and checks the ranges that silt_body_def documents.
#include "bodies/store/body_def.h"

#include "base/check.h"
#include "bodies/store/bodies.h"

const silt_body_def sl_default_body_def = {
    .struct_size = sizeof(silt_body_def),
    .radius = 4,
    .density = 1,
    .friction = 0.6F,
    .gravity_scale = 1,
    .category = 1,
    .mask = UINT32_MAX,
    .color = 0xe8e4dc,
};

silt_status sl_check_body_settings(const silt_body_def *def)
{
    TRY(sl_check_range("type", def->type, SILT_BODY_DYNAMIC, SILT_BODY_PROJECTILE));
    TRY(sl_check_range("radius", def->radius, SILT_MIN_RADIUS, SILT_MAX_RADIUS));
    TRY(sl_check_range("density", def->density, MIN_BODY_DENSITY, MAX_BODY_DENSITY));
    TRY(sl_check_range("friction", def->friction, 0, 100));
    TRY(sl_check_range("restitution", def->restitution, 0, 1));
    TRY(sl_check_range("damping", def->damping, 0, 1000));
    TRY(sl_check_range("spin_damping", def->spin_damping, 0, 1000));
    TRY(sl_check_range("rolling_resistance", def->rolling_resistance, 0, 1));
    TRY(sl_check_range("gravity_scale", def->gravity_scale, -100, 100));
    TRY(sl_check_range("reports", def->reports, 0, REPORT_BITS));
    TRY(sl_check_range("lifetime", def->lifetime, 0, MAX_LIFETIME));
    TRY(sl_check_range("sensor", def->sensor, 0, 1));
    if (def->sensor && def->type >= SILT_BODY_WALKER)
        return FAIL(SILT_ERROR_ARGUMENT, "a walker or a projectile cannot be a sensor");
    return sl_check_range("color", def->color, 0, 0xffffff);
}
