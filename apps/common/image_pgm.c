/* PGM files: "P2" or "P5", then the width, the height and the value of white, then the pixels, as
 * text after P2 and as bytes after P5. A comment runs from # to the end of its line. */
#include "app.h"
#include "image.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

enum { NOT_A_NUMBER = -1, MAX_WHITE = 65535 };

/* The next character, where a comment counts as the line end that closes it. */
static int next_character(FILE *file)
{
    int character = getc(file);

    if (character == '#')
        while (character != '\n' && character != '\r' && character != EOF)
            character = getc(file);
    return character;
}

/* Also takes the one blank after the number, which is all that comes before binary pixels. */
static long read_number(FILE *file)
{
    long number = 0;
    int character;

    while (isspace(character = next_character(file)))
        ;
    if (!isdigit(character))
        return NOT_A_NUMBER;
    for (; isdigit(character) && number < LONG_MAX / 100; character = next_character(file))
        number = 10 * number + (character - '0');
    return isspace(character) || character == EOF ? number : NOT_A_NUMBER;
}

static long read_sample(FILE *file, int white)
{
    int high = sample_size(white) == 2 ? getc(file) : 0, low = getc(file);

    return low == EOF ? NOT_A_NUMBER : high * 256 + low;
}

/* A program on Windows may end the header with CRLF, where the format allows one character. An LF
 * after a CR could also be the first pixel, and only the length of the file can tell. */
static void skip_header_line_feed(FILE *file, const struct image *image)
{
    long start = ftell(file);

    fseek(file, 0, SEEK_END);
    size_t left = ftell(file) - start;
    fseek(file, start - 1, SEEK_SET);
    bool crlf = getc(file) == '\r';
    crlf &= getc(file) == '\n';
    bool spare = left > shape_cells(image->pixels.shape) * sample_size(image->white);
    fseek(file, start + (crlf && spare), SEEK_SET);
}

static bool read_pixels(FILE *file, const char *path, bool binary, struct image *image)
{
    size_t count = shape_cells(image->pixels.shape);

    if (binary)
        skip_header_line_feed(file, image);
    for (size_t i = 0; i < count; i++) {
        long value = binary ? read_sample(file, image->white) : read_number(file);

        if (value == NOT_A_NUMBER && feof(file))
            return app_problem("%s is truncated: it has %zu of its %zu pixels", path, i, count);
        if (value == NOT_A_NUMBER || value > image->white)
            return app_problem("%s: pixel %zu is not a whole number from 0 to %d", path, i + 1,
                               image->white);
        image->pixels.cells[i] = (double)value;
    }
    return true;
}

bool image_read_pgm(FILE *file, const char *path, struct image *image)
{
    char kind[2];

    /* An editor may have put a byte-order mark first. */
    if (fscanf(file, "\xEF\xBB\xBF") == EOF || fscanf(file, " %*1[Pp]%1[25]", kind) != 1)
        return app_problem("%s is neither a PNG nor a PGM (P2 or P5) picture", path);
    long width = read_number(file), height = read_number(file), white = read_number(file);
    if (width < 0 || height < 0 || white < 1 || white > MAX_WHITE)
        return app_problem("%s has a damaged or truncated PGM header: it needs a width, a height "
                           "and a largest value from 1 to %d",
                           path, MAX_WHITE);
    return image_allocate(image, path, width, height, (int)white) &&
           read_pixels(file, path, *kind == '5', image);
}

void image_write_pgm(FILE *file, const struct image *image)
{
    const int *size = image->pixels.shape.size;
    unsigned char *row = app_allocate(size[X], sample_size(image->white));

    fprintf(file, "P5\n%d %d\n%d\n", size[X], size[Y], image->white);
    for (int y = 0; y < size[Y]; y++) {
        image_pack_row(image, y, image->white, row);
        fwrite(row, sample_size(image->white), size[X], file);
    }
    free(row);
}
