// Packing edges into blocks, and classifying their corners.
#include "bodies/shapes/edge_blocks.h"

// A corner that turns by less than this sine, which is about half a degree, is flat.
static const float FLAT_SINE = 0.01F;

// The cosine of 60 degrees.
static const float SQUARE_COSINE = 0.5F;

// In px: where an unused lane's edge is.
static const float FAR_AWAY = 1e9F;

static void classify(edge_block *block, uint32_t lane, int end, vec first, vec second)
{
    const float sine = vec_dot(vec_perp(first), second), cosine = vec_dot(first, second);
    const bool convex = sine > FLAT_SINE || (sine >= -FLAT_SINE && cosine < 0);
    block->convex[end] |= (uint8_t)(convex << lane);
    block->concave[end] |= (uint8_t)((sine < -FLAT_SINE) << lane);
    block->square[end] |= (uint8_t)((convex && cosine < SQUARE_COSINE) << lane);
}

void sl_pack_edges(const edge *edges, uint32_t count, edge_block *blocks)
{
    for (uint32_t i = 0; i < count; i++) {
        const edge *own = &edges[i];
        edge_block *block = &blocks[i / LANES];
        const uint32_t lane = i % LANES;
        if (lane == 0)
            *block =
                (edge_block){.x = splat(FAR_AWAY), .normal_y = splat(1), .min = own->from, .max = own->from};
        block->x[lane] = own->from.x;
        block->y[lane] = own->from.y;
        block->normal_x[lane] = own->normal.x;
        block->normal_y[lane] = own->normal.y;
        block->length[lane] = vec_dot(vec_sub(own->to, own->from), vec_perp(own->normal));
        block->before_x[lane] = own->before.x;
        block->before_y[lane] = own->before.y;
        block->min = vec_min(block->min, vec_min(own->from, own->to));
        block->max = vec_max(block->max, vec_max(own->from, own->to));
        classify(block, lane, 0, own->before, own->normal);
        classify(block, lane, 1, own->normal, own->after);
    }
}
