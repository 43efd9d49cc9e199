// Sensors, and the events that they report.
#include "support/twin.h"

Test(sensors, sensors_report_what_brute_force_sees_come_and_go)
{
    enum {
        BODIES = 160 // every other one is a sensor
    };
    static bool inside[BODIES][BODIES];
    silt_world *world = new_weightless_world(300, 300);
    silt_body_state states[BODIES];
    uint64_t random = 5;
    for (uint32_t i = 0; i < BODIES; i++) {
        const double x = uniform(&random, 20, 280), y = uniform(&random, 20, 280);
        silt_body_def def = of_type(i % 4 == 1 ? SILT_BODY_STATIC : SILT_BODY_DYNAMIC, x, y, i % 2 ? 15 : 3);
        def.velocity.x = (float)uniform(&random, -90, 90);
        def.sensor = i % 2;
        def.user_data = i;
        add(world, def);
    }
    uint32_t count, wrong = 0, changes = 0;
    for (int step = 0; step < 60; step++) {
        run(world, 1);
        for (uint32_t i = 0; i < silt_event_count(world); i++, changes++) {
            silt_event event;
            OK(silt_event_get(world, i, &event, sizeof event));
            bool *known = &inside[event.user_data][event.other_user_data];
            cr_assert_eq(event.kind, *known ? SILT_EVENT_SENSOR_LEFT : SILT_EVENT_SENSOR_ENTERED);
            *known = !*known;
        }
        OK(silt_bodies_get_all(world, states, sizeof *states, BODIES, &count));
        for (int a = 0; a < BODIES; a++)
            for (int b = 0; b < BODIES; b++)
                wrong += inside[a][b] !=
                         (a % 2 && !(b % 2) && distance(states[a].position, states[b].position) < 18);
    }
    cr_assert(wrong == 0 && changes > 200);
    silt_world_destroy(world);
}

Test(sensors, removing_a_visitor_or_the_last_sensor_reports_a_leaving)
{
    silt_world *world = new_weightless_world(100, 100);
    silt_body_def def = of_type(SILT_BODY_STATIC, 50, 50, 30);
    def.sensor = 1;
    const silt_body sensor = add(world, def), first = add(world, ball(40, 50, 3)),
                    second = add(world, ball(60, 50, 3));
    cr_assert_eq(run_logging(world, 60, SILT_EVENT_SENSOR_ENTERED).count, 2);
    OK(silt_body_destroy(world, first));
    event_log log = run_logging(world, 2, SILT_EVENT_SENSOR_LEFT);
    cr_assert(log.count == 1 && log.events[0].other == first);
    OK(silt_body_destroy(world, sensor));
    log = run_logging(world, 2, SILT_EVENT_SENSOR_LEFT);
    cr_assert(log.count == 1 && log.events[0].body == sensor && log.events[0].other == second);
    silt_world_destroy(world);
}
