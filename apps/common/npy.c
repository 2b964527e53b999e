/* The .npy format; see npy.h. A file begins
 *
 *     \x93NUMPY, major and minor version, the length of the text (2 bytes; from version 2, 4),
 *     {'descr': '<f8', 'fortran_order': False, 'shape': (62, 32), }
 */
#include "npy.h"

#include "app.h"
#include "files.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"

enum {
    MAGIC_SIZE = 6,
    MAX_TEXT = 4096,
    HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
};

static uint64_t load_bits(const unsigned char *bytes, int size, bool big_endian)
{
    uint64_t bits = 0;

    for (int i = 0; i < size; i++)
        bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
    return bits;
}

static bool read_text(FILE *file, const char *path, char text[MAX_TEXT])
{
    unsigned char start[MAGIC_SIZE + 2], length_bytes[4];

    if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, MAGIC, MAGIC_SIZE) != 0)
        return app_problem("%s is not a .npy file; numpy.save() writes one", path);
    int version = start[MAGIC_SIZE], length_size = version == 1 ? 2 : 4;
    if (version < 1 || version > 3)
        return app_problem("%s has .npy version %d; versions 1 to 3 are known", path, version);
    if (fread(length_bytes, length_size, 1, file) != 1)
        return app_problem("%s is truncated inside its header", path);
    uint64_t length = load_bits(length_bytes, length_size, false);
    if (length >= MAX_TEXT)
        return app_problem("%s has a header too long for a plain array of numbers", path);
    if (fread(text, 1, length, file) != length)
        return app_problem("%s is truncated inside its header", path);
    if (length == 0 || text[length - 1] != '\n')
        return app_problem("%s has a damaged header; was it copied as text?", path);
    text[length] = '\0';
    return true;
}

/* What follows a key of the Python dictionary; empty if the key is missing. */
static const char *value_of(const char *text, const char *key)
{
    const char *found = strstr(text, key);

    if (!found)
        return "";
    found += strlen(key);
    return found + strspn(found, "'\": ");
}

static bool parse_type(const char *type, const char *path, struct npy_header *header)
{
    static const char *const known[] = {"f2", "f4", "f8", "i1", "i2", "i4",
                                        "i8", "u1", "u2", "u4", "u8", "b1"};
    int length = (int)strcspn(type, "'\"");

    for (size_t i = 0; length == 3 && i < sizeof known / sizeof *known; i++)
        if (strncmp(type + 1, known[i], 2) == 0) {
            header->big_endian = type[0] == '>' || (type[0] == '=' && HOST_IS_BIG_ENDIAN);
            header->kind = type[1];
            header->item_size = type[2] - '0';
            return true;
        }
    return app_problem("%s holds items of type '%.*s', not plain real numbers; convert them with "
                       ".astype(float)",
                       path, length, type);
}

static bool parse_shape(const char *tuple, const char *path, struct shape *shape)
{
    int sizes[AXES], dims = 0;

    while (*(tuple += strspn(tuple, "(,L ")) != ')') {
        char *end;
        long size = strtol(tuple, &end, 10);

        if (end == tuple)
            return app_problem("%s has a damaged header: its shape cannot be read", path);
        if (size < 1 || size > INT_MAX)
            return app_problem("%s has an axis of %ld cells; the range is 1 to %d", path, size,
                               INT_MAX);
        if (dims == AXES)
            return app_problem("%s has more than three dimensions", path);
        sizes[dims++] = (int)size;
        tuple = end;
    }
    if (dims == 0)
        return app_problem("%s holds a single number, not an array", path);
    *shape = shape_cube(dims, 1);
    memcpy(shape->size + first_axis(*shape), sizes, dims * sizeof *sizes);
    return true;
}

static bool read_header(FILE *file, const char *path, size_t bytes, struct npy_header *header)
{
    char text[MAX_TEXT] = "";

    if (!read_text(file, path, text) ||
        !parse_shape(value_of(text, "shape"), path, &header->shape) ||
        !parse_type(value_of(text, "descr"), path, header))
        return false;
    header->fortran_order = *value_of(text, "fortran_order") == 'T';
    header->data_offset = ftell(file);

    const int *size = header->shape.size;
    double needed = (double)header->item_size * size[Z] * size[Y] * size[X];
    if (needed > (double)(bytes - header->data_offset))
        return app_problem("%s is truncated: %s values take %.15g bytes, and it has %zu", path,
                           shape_text(header->shape).text, needed, bytes - header->data_offset);
    return true;
}

FILE *npy_open(const char *path, struct npy_header *header)
{
    size_t bytes;
    FILE *file = input_open(path, &bytes);

    if (file && !read_header(file, path, bytes, header)) {
        fclose(file);
        return NULL;
    }
    return file;
}

/* IEEE half precision, for which C11 has no type: a sign, 5 bits of exponent, 10 of fraction. */
static double half_value(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);

    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

static double item_value(const struct npy_header *header, const unsigned char *item)
{
    uint64_t bits = load_bits(item, header->item_size, header->big_endian);
    uint32_t low_bits = (uint32_t)bits;
    int unused_bits = 64 - 8 * header->item_size;
    double wide;
    float narrow;

    if (header->kind == 'i')
        return (double)((int64_t)(bits << unused_bits) >> unused_bits);
    if (header->kind != 'f')
        return (double)bits;
    memcpy(&wide, &bits, sizeof wide);
    memcpy(&narrow, &low_bits, sizeof narrow);
    return header->item_size == 8 ? wide : header->item_size == 4 ? narrow : half_value(bits);
}

void npy_decode(const struct npy_header *header, const unsigned char *items, struct field *field)
{
    const int *size = field->shape.size;
    size_t cell = 0;

    for (size_t z = 0; z < (size_t)size[Z]; z++)
        for (size_t y = 0; y < (size_t)size[Y]; y++)
            for (size_t x = 0; x < (size_t)size[X]; x++, cell++) {
                size_t item = header->fortran_order ? (x * size[Y] + y) * size[Z] + z : cell;

                field->cells[cell] = item_value(header, items + item * header->item_size);
            }
}

static bool read_items(FILE *file, const char *path, const struct npy_header *header,
                       struct field *field)
{
    size_t count = shape_cells(header->shape);

    if (count > MAX_FILE_CELLS)
        return app_problem("%s has %zu values; the limit is %d", path, count, MAX_FILE_CELLS);
    unsigned char *items = app_allocate(count, header->item_size);
    bool complete = fread(items, header->item_size, count, file) == count;

    *field = field_create(header->shape);
    npy_decode(header, items, field);
    free(items);
    return complete ? field_check_finite(field, path) : app_problem("cannot read all of %s", path);
}

bool npy_read(const char *path, struct field *field)
{
    struct npy_header header = {0};
    FILE *file = npy_open(path, &header);

    if (!file)
        return false;
    bool success = read_items(file, path, &header, field);
    fclose(file);
    return success;
}

void npy_write_header(FILE *file, struct shape shape)
{
    const unsigned char version_and_length[] = {1, 0, NPY_WRITTEN_HEADER_SIZE - MAGIC_SIZE - 4, 0};
    int length = fprintf(file, MAGIC);

    length += (int)fwrite(version_and_length, 1, sizeof version_and_length, file);
    length += fprintf(file, "{'descr': '%cf8', 'fortran_order': False, 'shape': (",
                      HOST_IS_BIG_ENDIAN ? '>' : '<');
    for (int axis = first_axis(shape); axis < AXES; axis++)
        length += fprintf(file, "%d,", shape.size[axis]);
    fprintf(file, "%-*s\n", NPY_WRITTEN_HEADER_SIZE - length - 1, ")}");
}

bool npy_write(const char *path, const struct field *field)
{
    FILE *file = output_open(path);

    if (!file)
        return false;
    npy_write_header(file, field->shape);
    fwrite(field->cells, sizeof(double), shape_cells(field->shape), file);
    return output_close(file, true);
}
