/* Animated GIFs, through giflib; see film.h.
 *
 * A GIF has only 256 colours. We know which ones a plot uses, so one palette serves every frame,
 * and nothing flickers. */
#include "film.h"

#include "app.h"
#include "canvas.h"
#include "files.h"

#include <gif_lib.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { PALETTE_SIZE = 256, HEAT_SHADES = 144, GREYS = 24, RANK_TINTS = 11 };
_Static_assert(HEAT_SHADES + GREYS + RANK_COLOURS * RANK_TINTS == PALETTE_SIZE, "a full palette");

struct film {
    GifFileType *gif;
    FILE *stream;
    char *bytes;
    size_t size;
    bool failed;
    GifColorType palette[PALETTE_SIZE];
    uint16_t nearest[1 << 24]; /* for each colour met so far, its place in the palette plus one */
};

static GifColorType gif_colour(struct colour colour)
{
    return (GifColorType){lround(255 * colour.red), lround(255 * colour.green),
                          lround(255 * colour.blue)};
}

static void fill_palette(GifColorType *entry)
{
    for (int i = 0; i < HEAT_SHADES; i++)
        *entry++ = gif_colour(heat_colour(i / (HEAT_SHADES - 1.0)));
    for (int i = 0; i < GREYS; i++)
        *entry++ = gif_colour(colour_mix(PAPER, INK, i / (GREYS - 1.0)));
    for (int rank = 0; rank < RANK_COLOURS; rank++)
        for (int i = 0; i < RANK_TINTS; i++)
            *entry++ =
                gif_colour(colour_mix(PAPER, rank_colour(rank), 0.1 + 0.9 * i / (RANK_TINTS - 1)));
}

static GifPixelType nearest_entry(struct film *film, int colour)
{
    int least = INT_MAX;

    if (film->nearest[colour])
        return film->nearest[colour] - 1;
    for (int i = 0; i < PALETTE_SIZE; i++) {
        GifColorType entry = film->palette[i];
        int distance = abs(entry.Red - (colour >> 16)) + abs(entry.Green - (colour >> 8 & 255)) +
                       abs(entry.Blue - (colour & 255));

        if (distance < least) {
            least = distance;
            film->nearest[colour] = i + 1;
        }
    }
    return film->nearest[colour] - 1;
}

static int append(GifFileType *gif, const GifByteType *bytes, int count)
{
    return (int)fwrite(bytes, 1, count, gif->UserData);
}

static bool ask_to_loop(GifFileType *gif)
{
    const GifByteType for_ever[] = {1, 0, 0};

    return EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(gif, sizeof for_ever, for_ever) && EGifPutExtensionTrailer(gif);
}

struct film *film_create(void)
{
    struct film *film = app_allocate(1, sizeof *film);
    ColorMapObject map = {.ColorCount = PALETTE_SIZE, .BitsPerPixel = 8, .Colors = film->palette};

    fill_palette(film->palette);
    film->stream = open_memstream(&film->bytes, &film->size);
    film->gif = EGifOpen(film->stream, append, NULL);
    EGifSetGifVersion(film->gif, true);
    film->failed = !EGifPutScreenDesc(film->gif, CANVAS_WIDTH, CANVAS_HEIGHT, 8, 0, &map) ||
                   !ask_to_loop(film->gif);
    return film;
}

void film_add(struct film *film, const struct plot *plot, double seconds)
{
    GraphicsControlBlock timing = {.DelayTime = (int)lround(100 * seconds),
                                   .TransparentColor = NO_TRANSPARENT_COLOR};
    GifByteType extension[4];
    int length = (int)EGifGCBToExtension(&timing, extension);
    cairo_t *canvas = plot_draw(plot);

    cairo_surface_flush(cairo_get_target(canvas));
    const uint32_t *pixel = (uint32_t *)cairo_image_surface_get_data(cairo_get_target(canvas));
    film->failed |= !EGifPutExtension(film->gif, GRAPHICS_EXT_FUNC_CODE, length, extension) ||
                    !EGifPutImageDesc(film->gif, 0, 0, CANVAS_WIDTH, CANVAS_HEIGHT, false, NULL);
    for (int y = 0; y < CANVAS_HEIGHT; y++) {
        GifPixelType row[CANVAS_WIDTH];

        for (int x = 0; x < CANVAS_WIDTH; x++)
            row[x] = nearest_entry(film, (int)(*pixel++ & 0xffffff));
        film->failed |= !EGifPutLine(film->gif, row, CANVAS_WIDTH);
    }
    cairo_destroy(canvas);
}

bool film_save(struct film *film, const char *path)
{
    film->failed |= !EGifCloseFile(film->gif, NULL);
    film->failed |= fclose(film->stream) != 0;
    canvas_finish();
    if (film->failed)
        app_problem("cannot write %s: out of memory", path);

    FILE *file = film->failed ? NULL : output_open(path);
    bool success = file && output_close(file, fwrite(film->bytes, film->size, 1, file) == 1);
    free(film->bytes);
    free(film);
    return success;
}
