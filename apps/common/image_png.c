/* PNG files, through libpng. It reports an error by calling us, and we jump back to setjmp().
 *
 * libpng's shorter "simplified" calls convert between gamma curves, so a pixel would not keep its
 * stored value. */
#include "app.h"
#include "image.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

static void on_read_error(png_structp png, const char *message)
{
    const char *path = png_get_error_ptr(png);

    if (feof(png_get_io_ptr(png)))
        app_problem("%s is truncated: the file ends before the picture does", path);
    else
        app_problem("%s is not a valid PNG file: %s", path, message);
    png_longjmp(png, 1);
}

static void on_write_error(png_structp png, const char *message)
{
    app_problem("cannot write %s: %s", (const char *)png_get_error_ptr(png),
                ferror(png_get_io_ptr(png)) ? strerror(errno) : message);
    png_longjmp(png, 1);
}

/* Warnings are about colour profiles and the like, which we do not use. */
static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

/* A pixel is grey or red, green and blue; with an even number of channels, opacity follows. */
static double brightness(const unsigned char *pixel, int channels, int white)
{
    double samples[4] = {0};

    for (int i = 0; i < channels; i++)
        samples[i] = sample_size(white) == 2 ? png_get_uint_16(pixel + 2 * i) : pixel[i];
    double grey =
        channels < 3 ? samples[0] : (299 * samples[0] + 587 * samples[1] + 114 * samples[2]) / 1000;
    double opacity = channels % 2 ? 1 : samples[channels - 1] / white;

    return opacity * grey + (1 - opacity) * white;
}

/* `*samples` belongs to the caller, which can free it even when we leave by a jump. */
static bool decode(png_structp png, png_infop info, const char *path, struct image *image,
                   unsigned char **samples)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_read_info(png, info);
    long width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!image_allocate(image, path, width, height, png_get_bit_depth(png, info) > 8 ? 65535 : 255))
        return false;

    png_set_expand(png); /* palettes, transparent colours, and samples below 8 bits */
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_size = png_get_rowbytes(png, info);
    *samples = app_allocate(height, row_size);
    for (int pass = 0; pass < passes; pass++)
        for (long y = 0; y < height; y++)
            png_read_row(png, *samples + y * row_size, NULL);
    png_read_end(png, NULL);

    int channels = png_get_channels(png, info), pixel_size = channels * sample_size(image->white);
    for (long i = 0; i < width * height; i++)
        image->pixels.cells[i] = brightness(*samples + i * pixel_size, channels, image->white);
    return true;
}

bool image_read_png(FILE *file, const char *path, struct image *image)
{
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)path, on_read_error, on_warning);
    png_infop info = png_create_info_struct(png);
    unsigned char *samples = NULL;

    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* image_allocate() has ours */
    bool success = decode(png, info, path, image, &samples);
    png_destroy_read_struct(&png, &info, NULL);
    free(samples);
    return success;
}

static bool encode(png_structp png, png_infop info, const struct image *image, unsigned char *row)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    const int *size = image->pixels.shape.size;
    int depth = 8 * sample_size(image->white);

    png_set_IHDR(png, info, size[X], size[Y], depth, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (int y = 0; y < size[Y]; y++) {
        image_pack_row(image, y, (1 << depth) - 1, row);
        png_write_row(png, row);
    }
    png_write_end(png, NULL);
    return true;
}

bool image_write_png(FILE *file, const char *path, const struct image *image)
{
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, (void *)path, on_write_error, on_warning);
    png_infop info = png_create_info_struct(png);
    unsigned char *row = app_allocate(image->pixels.shape.size[X], sample_size(image->white));

    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    bool success = encode(png, info, image, row);
    png_destroy_write_struct(&png, &info);
    free(row);
    return success;
}
