// Inspects a screenshot for sandbox.sh. It prints the size, the colour of a pixel, a checksum of a rectangle,
// or the largest difference in any channel between that rectangle and the same one in another screenshot.
#include <png.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

enum {
    CHANNELS = 3
};

// Returns null if the file cannot be read.
static unsigned char *read_rgb(png_image *image, const char *path)
{
    *image = (png_image){.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(image, path))
        return NULL;
    image->format = PNG_FORMAT_RGB;
    unsigned char *rgb = calloc((size_t)image->width * image->height, CHANNELS);
    if (rgb && png_image_finish_read(image, NULL, rgb, 0, NULL))
        return rgb;
    free(rgb);
    return NULL;
}

static int compare(const png_image *image, const unsigned char *rgb, const size_t rect[4], const char *path)
{
    png_image second;
    unsigned char *other = read_rgb(&second, path);
    const bool same_size = other && second.width == image->width && second.height == image->height;
    int max_difference = 0;
    for (size_t y = rect[1]; same_size && y < rect[1] + rect[3]; y++) {
        const size_t first = (y * image->width + rect[0]) * CHANNELS;
        for (size_t i = first; i < first + rect[2] * CHANNELS; i++)
            max_difference =
                abs(rgb[i] - other[i]) > max_difference ? abs(rgb[i] - other[i]) : max_difference;
    }
    free(other);
    return same_size && printf("%d\n", max_difference) > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int print_answer(const png_image *image, const unsigned char *rgb, int count, char **arguments)
{
    size_t rect[4] = {0, 0, 1, 1};
    for (int i = 0; i < count && i < 4; i++)
        rect[i] = strtoul(arguments[i], NULL, 10);
    if (rect[0] + rect[2] > image->width || rect[1] + rect[3] > image->height)
        return EXIT_FAILURE;
    if (count == 5)
        return compare(image, rgb, rect, arguments[4]);
    const size_t pitch = (size_t)image->width * CHANNELS;
    const unsigned char *corner = rgb + rect[1] * pitch + rect[0] * CHANNELS;
    uLong sum = 0;
    for (size_t row = 0; row < rect[3]; row++)
        sum = crc32_z(sum, corner + row * pitch, rect[2] * CHANNELS);

    if (count == 0)
        printf("%ux%u\n", image->width, image->height);
    else if (count == 2)
        printf("%02x%02x%02x\n", corner[0], corner[1], corner[2]);
    else
        printf("%08lx\n", sum);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    png_image image = {0};
    unsigned char *rgb = argc > 1 ? read_rgb(&image, argv[1]) : NULL;
    if (!rgb) {
        fprintf(stderr, "usage: png_inspect PNG [X Y [WIDTH HEIGHT [OTHER_PNG]]]\n%s\n", image.message);
        return EXIT_FAILURE;
    }
    const int status = print_answer(&image, rgb, argc - 2, argv + 2);
    free(rgb);
    return status;
}
