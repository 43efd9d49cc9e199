// Reads a screenshot for sandbox.sh: its size, the colour of a pixel, or a checksum of a rectangle.
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

enum {
    CHANNELS = 3
};

static int answer(const png_image *image, const unsigned char *rgb, int count, char **words)
{
    size_t rect[4] = {0, 0, 1, 1};
    for (int i = 0; i < count && i < 4; i++)
        rect[i] = strtoul(words[i], NULL, 10);
    if (rect[0] + rect[2] > image->width || rect[1] + rect[3] > image->height)
        return EXIT_FAILURE;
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
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (argc < 2 || !png_image_begin_read_from_file(&image, argv[1])) {
        fprintf(stderr, "usage: probe PNG [X Y [WIDTH HEIGHT]]\n%s\n", image.message);
        return EXIT_FAILURE;
    }
    image.format = PNG_FORMAT_RGB;
    unsigned char *rgb = calloc((size_t)image.width * image.height, CHANNELS);
    const int status = rgb && png_image_finish_read(&image, NULL, rgb, 0, NULL)
                           ? answer(&image, rgb, argc - 2, argv + 2)
                           : EXIT_FAILURE;
    free(rgb);
    return status;
}
