/* glass-smooth: in each stage, every pixel becomes the mean of itself and its four neighbours.
 * The outermost pixels lack a neighbour, and stay as they are.
 *
 * The root scatters the picture over a 2-D grid of ranks, which exchange rows and columns with
 * MPI_Sendrecv after each stage. Values are rounded once, at the end: rounding in every stage
 * would stop a faint slope from ever spreading. */
#include "app.h"
#include "files.h"
#include "image.h"
#include "options.h"
#include "stencil.h"

#include <limits.h>
#include <stdlib.h>

struct settings {
    const char *in, *out;
    long stages;
    bool verify;
};

static struct settings read_settings(int argc, char **argv)
{
    struct settings settings = {.stages = 1};
    const struct app_option options[] = {
        {NULL, "IN", "a PNG or PGM picture; colours become grey", .text = &settings.in},
        {NULL, "OUT", "the .png or .pgm file to write", .text = &settings.out},
        {"stages", "K", "how many times to smooth (1)", .count = &settings.stages,
         .maximum = INT_MAX},
        {"verify", NULL, "print the largest difference from the one-process result",
         .flag = &settings.verify},
        {0},
    };

    options_parse(argc, argv, "Blurs a picture by averaging each pixel with its four neighbours.",
                  options);
    require_extension("OUT", settings.out, ".png .pgm");
    return settings;
}

static void smooth(struct stencil *stencil, long stages)
{
    const struct grid *grid = stencil->grid;
    double start = MPI_Wtime();

    while (stencil->steps < stages) {
        stencil_step(stencil);
        app_progress((double)stencil->steps / (double)stages);
    }
    double seconds = app_seconds_since(start);
    app_print("smoothing: %d rows of %d pixels on %s ranks, %ld stage%s\n", grid->global.size[Y],
              grid->global.size[X], shape_text(grid->ranks).text, stages, plural(stages));
    app_print("time: %.6f s\n", seconds);
}

int main(int argc, char **argv)
{
    app_start("glass-smooth", &argc, &argv);
    struct settings settings = read_settings(argc, argv);
    struct image original = {0};

    output_check(settings.out);
    if (app.rank == ROOT && !image_read(settings.in, &original))
        field_free(&original.pixels);
    app_check();
    shape_broadcast(&original.pixels.shape);

    struct grid grid = grid_create(original.pixels.shape);
    struct stencil stencil;
    stencil_check_memory(&grid, settings.verify ? STENCIL_VERIFY_FIELDS : 2);
    stencil_create(&stencil, &grid, grid_scatter(&grid, &original.pixels),
                   (struct weights){1.0 / 5, 1.0 / 5}, HALO_SENDRECV);
    smooth(&stencil, settings.stages);

    struct image result = {grid_gather(&grid, stencil_field(&stencil)), original.white};
    if (app.rank == ROOT && image_write(settings.out, &result))
        app_print("wrote %s\n", settings.out);
    if (app.rank == ROOT && settings.verify)
        stencil_verify(&stencil, &original.pixels, &result.pixels);

    field_free(&result.pixels);
    field_free(&original.pixels);
    stencil_free(&stencil);
    grid_free(&grid);
    app_check();
    app_exit(EXIT_SUCCESS);
}
