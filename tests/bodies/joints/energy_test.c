// Joints neither gain energy nor lose what they were not asked to.
#include "support/twin.h"

// For each unit of mass, with heights measured from y = 100.
static double energy_of(const silt_world *world, silt_body body)
{
    const silt_body_state state = state_of(world, body);
    return (pow(speed_of(state), 2) + pow((double)state.spin * state.radius, 2) / 2) / 2 -
           GRAVITY * (state.position.y - 100);
}

Test(joint_energy, a_pendulum_held_at_its_centre_or_its_rim_keeps_its_energy_for_half_a_minute)
{
    const float lengths[] = {20, 100, 250};
    for (size_t i = 0; i < 2 * LENGTH(lengths); i++) {
        const float length = lengths[i / 2];
        silt_world *world = new_world(600, 400);
        const silt_body bob = add(world, ball(300 + length, 100, 5));
        silt_joint_def def = joint_of(SILT_JOINT_ROD, bob, 0);
        def.anchor = (silt_point){300, 100};
        def.offset.x = i % 2 ? -5 : 0;
        join(world, def);
        run(world, 30 * RATE);
        NEAR(energy_of(world, bob) / (GRAVITY * length), 0, 0.1);
        silt_world_destroy(world);
    }
}

Test(joint_energy, a_spring_loses_only_what_its_damping_ratio_asks)
{
    const float frequencies[] = {0.5F, 2, 10};
    for (size_t i = 0; i < 2 * LENGTH(frequencies); i++) {
        silt_world *world = new_weightless_world(400, 300);
        const silt_body body = add(world, ball(270, 200, 4));
        silt_joint_def spring = joint_of(SILT_JOINT_SPRING, body, 0);
        spring.anchor = (silt_point){200, 200};
        spring.length = 50;
        spring.hertz = frequencies[i / 2];
        spring.damping_ratio = i % 2 ? 0.005F : 0;
        join(world, spring);
        run(world, 5 * RATE);
        const silt_body_state state = state_of(world, body);
        const double omega = 2 * M_PI * spring.hertz;
        NEAR(hypot(state.position.x - 250, state.velocity.x / omega) / 20,
             exp(-spring.damping_ratio * omega * 5), 0.02);
        silt_world_destroy(world);
    }
}

Test(joint_energy, a_chain_gains_none_at_any_stiffness_damping_or_number_of_substeps)
{
    const float frequencies[] = {0, 20, 60, 200, 1000}, ratios[] = {0, 0.3F, 2, 100}; // 0 Hz stands for rods
    for (uint32_t trial = 0; trial < 60; trial++) {
        silt_world_config config = config_for(1000, 1000);
        config.substeps = (uint32_t[]){2, 4, 8}[trial / 20];
        silt_world *world = world_from(&config, 1);
        silt_body links[10];
        double start = 0;
        for (int i = 0; i < 10; i++) {
            silt_body_def def = ball(300, 100 + 10 * i, 2);
            def.velocity.x = i == 9 ? 90 : 0;
            links[i] = add(world, def);
            silt_joint_def joint =
                joint_of(trial % 5 ? SILT_JOINT_SPRING : SILT_JOINT_ROD, links[i], i ? links[i - 1] : 0);
            joint.anchor = (silt_point){300, 90};
            joint.hertz = fmaxf(frequencies[trial % 5], 1);
            joint.damping_ratio = ratios[trial / 5 % 4];
            join(world, joint);
            start += energy_of(world, links[i]);
        }
        for (int step = 0; step < 20 * RATE; step++) {
            run(world, 1);
            double energy = 0;
            for (int i = 0; i < 10; i++)
                energy += energy_of(world, links[i]);
            cr_assert_lt(energy - start, 0.1 * 90 * 90 / 2, "trial %u gained %g", trial, energy - start);
        }
        silt_world_destroy(world);
    }
}
