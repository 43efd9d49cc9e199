/// Shapes: rigid bodies that are made of pixels.
///
/// A shape may be concave, have holes, and be as thin as 1 px. It is a silt_body, and every function for
/// bodies works on it. Its position is its centre of mass, and its radius reaches its furthest pixel.
///
/// Its pixels keep the coordinates that they had in the box or the picture that it was made from. That grid
/// is called its picture, and turns with it.
#ifndef SILT_SHAPE_H
#define SILT_SHAPE_H

#include "body.h"
#include "image.h"
#include "terrain.h"

SILT_BEGIN_DECLS

enum {
    SILT_MAX_SHAPE_SIZE = 1024,           ///< The greatest width and height of a shape's picture, in px.
    SILT_SHAPE_MATERIAL_COLOR = 0x1000000 ///< As a box's `color`, it means the colour of its material.
};

/// The pixels of a new shape. They come from `image` or from `pixels`. If both are null, it is a box.
typedef struct silt_shape_def {
    uint32_t struct_size;
    int32_t width, height; ///< Of a box or of `pixels`: 1 to SILT_MAX_SHAPE_SIZE px. Default: 16.
    /// The material of a box, or of an image that has no `stamp`. Default: SILT_WOOD.
    uint32_t material;
    uint32_t color; ///< The colour of a box, as 0xRRGGBB. Default: SILT_SHAPE_MATERIAL_COLOR.
    /// The density of every pixel, 0.001 to 1,000,000. Default: 0, which gives each that of its material.
    float density;
    /// Rows of pixels, which are copied. Every one that is not air is part of it. Only those that have the
    /// flag SILT_PIXEL_DESTRUCTIBLE can be dug or blasted away.
    const silt_pixel *pixels;
    size_t pitch;            ///< The bytes from one row of `pixels` to the next. Default: 0, for no gap.
    const silt_image *image; ///< An image, which is copied.
    /// The rules that give the image's pixels their materials, or null. `x`, `y` and `erase` are ignored.
    const silt_stamp *stamp;
} silt_shape_def;

/// Where a shape is, and what it has. The point (u, v) of its picture is at
/// `origin + (u cos(angle) - v sin(angle), u sin(angle) + v cos(angle))` in the world.
typedef struct silt_shape_state {
    silt_body id;
    uint64_t user_data;
    /// A hash of its pixels. Read them again only when it changes. Shapes with equal keys can share a
    /// texture.
    uint64_t key;
    silt_point origin;    ///< Where the top-left corner of its picture is in the world, in px.
    float angle;          ///< In radians, clockwise.
    uint32_t pixel_count; ///< At least 1.
    silt_rect bounds;     ///< The smallest rectangle of its picture that holds all of its pixels.
    silt_vec center;      ///< Its centre of mass, in its picture.
} silt_shape_state;

/// Fills `def` with the defaults.
/// Threads: any thread.
SILT_API void silt_shape_def_init(silt_shape_def *def, size_t size);

/// Creates a body that has a shape, and stores its id in `body` unless that is null. The `position` of `def`
/// is the centre of the box or of the picture, and its `angle` turns the shape about that point. Its
/// `radius`, `density` and `color` are ignored: `shape` gives those. The body's position is from then on its
/// centre of mass.
///
/// Fails with SILT_ERROR_ARGUMENT if the shape has no pixels or is a projectile,
/// and with SILT_ERROR_LIMIT if it is wider or higher than SILT_MAX_SHAPE_SIZE.
/// Threads: exclusive access, and shared access to the images.
SILT_API silt_status silt_shape_create(silt_world *world, const silt_body_def *def,
                                       const silt_shape_def *shape, silt_body *body);

/// Returns true if the id refers to a body that has a shape. It never sets an error message.
/// Threads: shared access.
SILT_API bool silt_body_is_shape(const silt_world *world, silt_body body);

/// Copies a shape's pose and size into `state`. Fails with SILT_ERROR_ARGUMENT if the body is a circle.
/// Threads: shared access.
SILT_API silt_status silt_shape_get(const silt_world *world, silt_body body, silt_shape_state *state,
                                    size_t size);

/// Lists the state of every shape, in an order that is the same on every machine. Fails with
/// SILT_ERROR_BUFFER if there are more than `capacity`.
/// Threads: shared access.
SILT_API silt_status silt_shapes_get_all(const silt_world *world, silt_shape_state *states, size_t stride,
                                         uint32_t capacity, uint32_t *count);

/// Copies a rectangle of a shape's picture into your buffer, whose rows are `pitch` bytes apart. Where the
/// shape has no pixel, it reads as air. Fails with SILT_ERROR_ARGUMENT if the body is a circle.
/// Threads: shared access.
SILT_API silt_status silt_shape_read(const silt_world *world, silt_body body, silt_rect rect,
                                     silt_pixel *pixels, size_t pitch);

/// Like silt_shape_read, but copies only the colours, as the four bytes R, G, B, 255. Air is four zeros.
/// Threads: shared access.
SILT_API silt_status silt_shape_read_rgba(const silt_world *world, silt_body body, silt_rect rect,
                                          uint8_t *rgba, size_t pitch);

SILT_END_DECLS

#endif
