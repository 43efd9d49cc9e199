// Casting the lamp's rays, and shading the view by them.
#include "lamp.h"

#include "common/texture.h"

enum {
    GLOW_WIDTH = 640, // stretched over the view, which softens the shadows
    GLOW_HEIGHT = 400
};

static const float SOAK = 14; // px that light sinks into what it hits, so that lit faces show
static const uint32_t DARK = 0x545a74, BRIGHT = 0xfff4dc;
static const SDL_Color HAZE = {112, 88, 44, 255}; // lit air would otherwise stay as dark as it is drawn

silt_status lamp_cast(lamp *lamp, silt_world *world)
{
    if (!lamp->lit)
        return SILT_OK;
    for (int i = 0; i < LAMP_RAYS; i++) {
        const double angle = 2 * M_PI * i / LAMP_RAYS;
        const silt_point end = {lamp->at.x + lamp->reach * cos(angle), lamp->at.y + lamp->reach * sin(angle)};
        silt_ray_init(&lamp->rays[i], sizeof(silt_ray), lamp->at, end);
    }
    const silt_status status =
        silt_cast_batch(world, lamp->rays, sizeof(silt_ray), LAMP_RAYS, lamp->hits, sizeof(silt_hit));
    for (int i = 0; i < LAMP_RAYS; i++)
        lamp->lengths[i] = lamp->hits[i].share * lamp->reach;
    return status;
}

// From 0 to 1, at a place measured from the lamp.
static float light_at(const lamp *lamp, float x, float y)
{
    const float distance = sqrtf(x * x + y * y), nearness = 1 - distance / lamp->reach;
    if (nearness <= 0)
        return 0;
    const int ray = (int)(atan2f(y, x) * (float)(LAMP_RAYS / (2 * M_PI)) + LAMP_RAYS + 0.5F) % LAMP_RAYS;
    const float exposure = 1 - (distance - lamp->lengths[ray]) / SOAK;
    return nearness * SDL_clamp(exposure, 0, 1);
}

static void paint_glow(const lamp *lamp, const camera *camera, uint8_t *pixels, int pitch)
{
    uint32_t shades[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++)
        shades[i] = blend(DARK, BRIGHT, (float)i / UINT8_MAX);
    const spot corner = {(float)(camera->origin.x - lamp->at.x), (float)(camera->origin.y - lamp->at.y)};
    const spot cell = {(float)camera->port.w / camera->zoom / GLOW_WIDTH,
                       (float)camera->port.h / camera->zoom / GLOW_HEIGHT};
    for (int y = 0; y < GLOW_HEIGHT; y++) {
        for (int x = 0; x < GLOW_WIDTH; x++) {
            const float light =
                light_at(lamp, corner.x + ((float)x + 0.5F) * cell.x, corner.y + ((float)y + 0.5F) * cell.y);
            memcpy(pixels + y * pitch + x * sizeof *shades, &shades[(int)(light * UINT8_MAX)],
                   sizeof *shades);
        }
    }
}

static void lay_over(const lamp *lamp, SDL_Renderer *renderer, const camera *camera, SDL_BlendMode mode,
                     SDL_Color tint)
{
    SDL_SetTextureBlendMode(lamp->glow, mode);
    SDL_SetTextureColorMod(lamp->glow, tint.r, tint.g, tint.b);
    SDL_RenderCopy(renderer, lamp->glow, NULL, &camera->port);
}

void lamp_draw(lamp *lamp, SDL_Renderer *renderer, const camera *camera)
{
    if (!lamp->lit)
        return;
    if (!lamp->glow)
        lamp->glow = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                       GLOW_WIDTH, GLOW_HEIGHT);
    void *pixels;
    int pitch;
    if (!lamp->glow || SDL_LockTexture(lamp->glow, NULL, &pixels, &pitch) != 0)
        return;
    paint_glow(lamp, camera, pixels, pitch);
    SDL_UnlockTexture(lamp->glow);
    SDL_SetTextureScaleMode(lamp->glow, SDL_ScaleModeLinear);
    lay_over(lamp, renderer, camera, SDL_BLENDMODE_ADD, HAZE);
    lay_over(lamp, renderer, camera, SDL_BLENDMODE_MOD, (SDL_Color){255, 255, 255, 255});
}
