// The checks of a world's settings and of the arguments of drawing.
#include "support/checks.h"

enum {
    SIDE = 128
};

#define NO_WORLD_WITH(settings, field, value, word)                                                          \
    do {                                                                                                     \
        silt_world_config config = config_for(100, 100);                                                     \
        silt_host host;                                                                                      \
        silt_host_init(&host, sizeof host);                                                                  \
        (settings).field = (value);                                                                          \
        silt_world *world = NULL;                                                                            \
        assert_failed(silt_world_create(&config, &host, &world), SILT_ERROR_ARGUMENT, word, #field);         \
        cr_assert_null(world);                                                                               \
    } while (0)

Test(world_arguments, bad_settings_are_named)
{
    NO_WORLD_WITH(config, width, 0, "width");
    NO_WORLD_WITH(config, height, SILT_MAX_WORLD_SIZE + 1, "height");
    NO_WORLD_WITH(config, edges, 2, "edges");
    NO_WORLD_WITH(config, substeps, 0, "substeps");
    NO_WORLD_WITH(config, step_seconds, 0, "step_seconds");
    NO_WORLD_WITH(config, step_seconds, NAN, "step_seconds");
    NO_WORLD_WITH(config, gravity.y, INFINITY, "gravity");
    NO_WORLD_WITH(config, struct_size, 0, "struct_size");
    NO_WORLD_WITH(config, struct_size, sizeof(void *), "struct_size");
    NO_WORLD_WITH(host, threads, SILT_MAX_THREADS + 1, "threads");
    NO_WORLD_WITH(host, simd, 9, "simd");
}

Test(world_arguments, bad_views_and_wild_gravity_are_refused)
{
    silt_world *world = new_cells(SIDE, SIDE);
    static uint8_t picture[SIDE][SIDE][4];
    silt_view view;
    silt_view_init(&view, sizeof view, SIDE, SIDE);
    REFUSED(world, silt_draw(world, &view, picture[0][0], sizeof picture[0] - 1), "pitch");
    REFUSED(world, silt_draw(world, &view, NULL, sizeof picture[0]), "rgba");
    for (size_t i = 0; i < LENGTH(WILD); i++) {
        silt_view_init(&view, sizeof view, SIDE, SIDE);
        view.zoom = WILD[i];
        REFUSED(world, silt_draw(world, &view, picture[0][0], sizeof picture[0]), "zoom");
        view.origin.x = WILD[i];
        REFUSED(world, silt_draw(world, &view, picture[0][0], sizeof picture[0]), "origin");
        REFUSED(world, silt_world_set_gravity(world, (silt_vec){WILD[i], 0}), "gravity");
    }
    REFUSED(world, silt_world_set_threads(world, 0), "threads");
    REFUSED(world, silt_world_step(NULL), "world");
    run(world, 1);
    silt_world_destroy(world);
}
