// Value noise: random numbers on a lattice, smoothly interpolated, and summed over a few sizes of lattice.
#include "render/noise.h"

#include "base/maths.h"
#include "base/random.h"

typedef struct octave {
    cell points; // of the lattice, across and down the texture
    float weight;
    bool folded; // Folding the noise about its middle gives round humps with creases between them.
} octave;

static const octave TONGUES[] = {{{14, 5}, 0.68F, false}, {{32, 11}, 0.32F, false}};
static const octave BILLOWS[] = {{{6, 6}, 0.5F, false}, {{9, 10}, 0.34F, true}, {{22, 23}, 0.16F, false}};

static float smooth_step(float fraction)
{
    return fraction * fraction * (3 - 2 * fraction);
}

static float lattice_value(const octave *octave, int32_t column, int32_t row)
{
    const uint64_t key = hash_join((uint64_t)octave->points.x, (uint64_t)octave->points.y);
    return random_signed(random_at(key, column % octave->points.x, row % octave->points.y));
}

// Each row of the lattice is shifted by its own amount, which hides the columns.
static void fill_lattice_row(const octave *octave, int32_t row, float values[NOISE_SIZE])
{
    const int32_t shift = (int32_t)(hash_join(NOISE_SIZE, (uint64_t)(row % octave->points.y)) % NOISE_SIZE);
    for (int32_t column = 0, x = 0; column < octave->points.x; column++) {
        const float left = lattice_value(octave, column, row), right = lattice_value(octave, column + 1, row);
        for (int32_t along; (along = x * octave->points.x - column * NOISE_SIZE) < NOISE_SIZE; x++)
            values[(x + shift) % NOISE_SIZE] = left + (right - left) * smooth_step((float)along / NOISE_SIZE);
    }
}

static void add_octave(texture *texture, const octave *octave)
{
    float upper[NOISE_SIZE], lower[NOISE_SIZE];
    fill_lattice_row(octave, 0, lower);
    for (int32_t row = 0, y = 0; row < octave->points.y; row++) {
        memcpy(upper, lower, sizeof upper);
        fill_lattice_row(octave, row + 1, lower);
        for (int32_t along; (along = y * octave->points.y - row * NOISE_SIZE) < NOISE_SIZE; y++) {
            const float fraction = smooth_step((float)along / NOISE_SIZE);
            for (int32_t x = 0; x < NOISE_SIZE; x += LANES) {
                const f32x8 value = load8(&upper[x]) + (load8(&lower[x]) - load8(&upper[x])) * fraction;
                const f32x8 level = octave->folded ? abs8(value) : value * 0.5F + 0.5F;
                store8(&texture->rows[y][x], load8(&texture->rows[y][x]) + level * octave->weight);
            }
        }
    }
}

static void fill_texture(texture *texture, const octave *octaves, size_t count)
{
    memset(texture, 0, sizeof *texture);
    for (size_t i = 0; i < count; i++)
        add_octave(texture, &octaves[i]);
    for (int32_t y = 0; y < NOISE_SIZE; y++)
        store8(&texture->rows[y][NOISE_SIZE], load8(texture->rows[y]));
}

void sl_noise_fill(noise *noise)
{
    fill_texture(&noise->tongues, TONGUES, sizeof TONGUES / sizeof *TONGUES);
    fill_texture(&noise->billows, BILLOWS, sizeof BILLOWS / sizeof *BILLOWS);
}
