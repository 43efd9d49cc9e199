// Casts the light's rays and shades the view with them.
#include "light.h"

#include "common/color.h"
#include "common/vec2.h"

enum {
    LIGHT_MAP_WIDTH = 640, // the light map is stretched over the view, which softens the shadows
    LIGHT_MAP_HEIGHT = 400
};

static const float PENETRATION = 14; // px that light sinks into what it hits, so that lit faces show
static const uint32_t DARK = 0x545a74, BRIGHT = 0xfff4dc;
// Added to lit air, which would otherwise stay dark.
static const SDL_Color HAZE = {112, 88, 44, 255};

silt_status light_cast_rays(light *light, silt_world *world)
{
    if (!light->enabled)
        return SILT_OK;
    for (int i = 0; i < LIGHT_RAYS; i++) {
        const double angle = 2 * M_PI * i / LIGHT_RAYS;
        const silt_point end = {light->position.x + light->range * cos(angle),
                                light->position.y + light->range * sin(angle)};
        silt_ray_init(&light->rays[i], sizeof(silt_ray), light->position, end);
    }
    const silt_status status =
        silt_cast_batch(world, light->rays, sizeof(silt_ray), LIGHT_RAYS, light->hits, sizeof(silt_hit));
    for (int i = 0; i < LIGHT_RAYS; i++)
        light->lengths[i] = light->hits[i].share * light->range;
    return status;
}

// Returns the brightness, from 0 to 1, at an offset from the light.
static float brightness_at(const light *light, float x, float y)
{
    const float distance = sqrtf(x * x + y * y), falloff = 1 - distance / light->range;
    if (falloff <= 0)
        return 0;
    const int ray = (int)(atan2f(y, x) * (float)(LIGHT_RAYS / (2 * M_PI)) + LIGHT_RAYS + 0.5F) % LIGHT_RAYS;
    const float exposure = 1 - (distance - light->lengths[ray]) / PENETRATION;
    return falloff * SDL_clamp(exposure, 0, 1);
}

static void fill_light_map(const light *light, const camera *camera, uint8_t *pixels, int pitch)
{
    uint32_t shades[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++)
        shades[i] = lerp_color(DARK, BRIGHT, (float)i / UINT8_MAX);
    const vec2 corner = {(float)(camera->origin.x - light->position.x),
                         (float)(camera->origin.y - light->position.y)};
    const vec2 cell = {(float)camera->viewport.w / camera->zoom / LIGHT_MAP_WIDTH,
                       (float)camera->viewport.h / camera->zoom / LIGHT_MAP_HEIGHT};
    for (int y = 0; y < LIGHT_MAP_HEIGHT; y++) {
        for (int x = 0; x < LIGHT_MAP_WIDTH; x++) {
            const float brightness = brightness_at(light, corner.x + ((float)x + 0.5F) * cell.x,
                                                   corner.y + ((float)y + 0.5F) * cell.y);
            memcpy(pixels + y * pitch + x * sizeof *shades, &shades[(int)(brightness * UINT8_MAX)],
                   sizeof *shades);
        }
    }
}

static void blend_over_view(const light *light, SDL_Renderer *renderer, const camera *camera,
                            SDL_BlendMode mode, SDL_Color tint)
{
    SDL_SetTextureBlendMode(light->light_map, mode);
    SDL_SetTextureColorMod(light->light_map, tint.r, tint.g, tint.b);
    SDL_RenderCopy(renderer, light->light_map, NULL, &camera->viewport);
}

void light_draw(light *light, SDL_Renderer *renderer, const camera *camera)
{
    if (!light->enabled)
        return;
    if (!light->light_map)
        light->light_map = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                             LIGHT_MAP_WIDTH, LIGHT_MAP_HEIGHT);
    void *pixels;
    int pitch;
    if (!light->light_map || SDL_LockTexture(light->light_map, NULL, &pixels, &pitch) != 0)
        return;
    fill_light_map(light, camera, pixels, pitch);
    SDL_UnlockTexture(light->light_map);
    SDL_SetTextureScaleMode(light->light_map, SDL_ScaleModeLinear);
    blend_over_view(light, renderer, camera, SDL_BLENDMODE_ADD, HAZE);
    blend_over_view(light, renderer, camera, SDL_BLENDMODE_MOD, (SDL_Color){255, 255, 255, 255});
}
