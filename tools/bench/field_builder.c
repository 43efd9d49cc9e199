#include "bench/field_builder.h"

// A linear congruential generator.
float field_random(field_builder *builder, float min, float max)
{
    builder->random = builder->random * UINT64_C(6364136223846793005) + 1;
    return min + (max - min) * ((float)(builder->random >> 40) / (float)(1 << 24));
}

void field_paint(field_builder *builder, uint32_t material, float fill, silt_rect rect)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    brush.fill = fill;
    rect.x += builder->left;
    ATTEMPT(builder, silt_terrain_paint_rect(builder->world, rect, &brush));
}

void field_scatter_rocks(field_builder *builder, silt_rect area, int count, float radius)
{
    enum {
        DISCS_PER_ROCK = 4
    };
    silt_brush dirt;
    silt_brush_init(&dirt, sizeof dirt, SILT_DIRT);
    for (int rock = 0; rock < count; rock++) {
        silt_point at = {builder->left + area.x, area.y};
        at.x += (double)field_random(builder, 0, (float)area.width);
        at.y += (double)field_random(builder, radius, (float)area.height);
        for (int disc = 0; disc < DISCS_PER_ROCK; disc++) {
            const float size = field_random(builder, radius / 2, radius);
            ATTEMPT(builder, silt_terrain_paint_circle(builder->world, at, size, &dirt));
            at.x += (double)field_random(builder, -radius, radius);
            at.y += (double)field_random(builder, -radius, radius);
        }
    }
}

void field_explode(field_builder *builder, silt_point at, float radius, float debris)
{
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){builder->left + at.x, at.y}, radius);
    blast.debris = debris;
    ATTEMPT(builder, silt_explode(builder->world, &blast, NULL, NULL, 0, 0, NULL));
}

void field_pour(field_builder *builder, silt_rect rect, silt_vec velocity)
{
    rect.x += builder->left;
    ATTEMPT(builder, silt_particles_fill(builder->world, rect, SILT_WATER, velocity, NULL));
}
