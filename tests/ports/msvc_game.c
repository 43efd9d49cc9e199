// A game for Visual Studio's ABI. It uses no C library, so that it links without one. It passes structs by
// value and by pointer, and ends with 0 if a ball comes to rest on the ground.
#include <silt/silt.h>

// The C library would define this. It tells the linker that the program uses floating point.
int _fltused;

int play(void);

int play(void)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = 2;
    silt_world *world;
    if (silt_world_create(&config, &host, &world) != SILT_OK)
        return 1;

    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, SILT_STONE);
    silt_terrain_paint_rect(world, (silt_rect){0, 100, 200, 20}, &brush);
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.position = (silt_point){100, 50};
    silt_body ball;
    silt_body_create(world, &def, &ball);
    silt_body_set_velocity(world, ball, (silt_vec){0, 50}, 0);
    for (int step = 0; step < 120; step++)
        silt_world_step(world);

    silt_body_state state;
    const silt_status status = silt_body_get(world, ball, &state, sizeof state);
    silt_world_destroy(world);
    return status == SILT_OK && state.position.y + def.radius > 99 && state.position.y + def.radius < 101 ? 0
                                                                                                          : 2;
}
