/* See canvas.h. Sizes are in pixels, and chosen to be read from the back of a room. */
#include "canvas.h"

#include <fontconfig/fontconfig.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { TICK_LENGTH = 7, TICK_TEXT = 20, NAME_TEXT = 24, BAR_WIDTH = 28 };

cairo_t *canvas_create(void)
{
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, CANVAS_WIDTH, CANVAS_HEIGHT);
    cairo_t *canvas = cairo_create(surface);
    cairo_font_options_t *options = cairo_font_options_create();

    cairo_surface_destroy(surface); /* the canvas keeps it alive */
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(canvas, options);
    cairo_font_options_destroy(options);
    cairo_select_font_face(canvas, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_ROUND);
    canvas_colour(canvas, PAPER);
    cairo_paint(canvas);
    return canvas;
}

void canvas_finish(void)
{
    cairo_debug_reset_static_data();
    FcFini();
}

void canvas_colour(cairo_t *canvas, struct colour colour)
{
    cairo_set_source_rgb(canvas, colour.red, colour.green, colour.blue);
}

void canvas_line(cairo_t *canvas, double x0, double y0, double x1, double y1)
{
    cairo_move_to(canvas, round(x0), round(y0));
    cairo_line_to(canvas, round(x1), round(y1));
    cairo_stroke(canvas);
}

void canvas_text(cairo_t *canvas, double x, double y, struct text_style style, const char *format,
                 ...)
{
    char text[256];
    cairo_text_extents_t extents;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    cairo_set_font_size(canvas, style.size);
    cairo_text_extents(canvas, text, &extents);
    canvas_colour(canvas, style.colour);
    cairo_move_to(canvas, x - style.anchor * extents.x_advance, y + 0.36 * style.size);
    cairo_show_text(canvas, text);
    cairo_new_path(canvas);
}

double scale_pixel(struct scale scale, double value)
{
    return scale.from + (value - scale.low) / (scale.high - scale.low) * (scale.to - scale.from);
}

/* 1, 2 or 5 times a power of ten, and far enough apart for the numbers to fit. */
static double tick_step(struct scale scale)
{
    double least = (scale.high - scale.low) * 64 / fabs(scale.to - scale.from);
    double power = pow(10, floor(log10(least))), leading = least / power;

    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

enum tick_side { BELOW, LEFT, RIGHT };

/* `edge` is the pixel row or column of the line that the ticks stand on. */
static void draw_ticks(cairo_t *canvas, struct scale scale, double edge, enum tick_side side)
{
    struct text_style style = {TICK_TEXT, side == BELOW ? 0.5 : side == LEFT, INK};
    double step = tick_step(scale), first = ceil(scale.low / step - 1e-6);
    double tip = side == LEFT ? edge - TICK_LENGTH : edge + TICK_LENGTH;

    canvas_colour(canvas, INK);
    for (int i = 0; first + i <= scale.high / step + 1e-6; i++) {
        double value = (first + i) * step, pixel = scale_pixel(scale, value);

        if (side == BELOW) {
            canvas_line(canvas, pixel, edge, pixel, tip);
            canvas_text(canvas, pixel, tip + 16, style, "%g", value);
        } else {
            canvas_line(canvas, edge, pixel, tip, pixel);
            canvas_text(canvas, side == LEFT ? tip - 5 : tip + 5, pixel, style, "%g", value);
        }
    }
}

static void draw_frame(cairo_t *canvas, double left, double right, struct scale y)
{
    canvas_colour(canvas, INK);
    cairo_set_line_width(canvas, 2);
    cairo_rectangle(canvas, left, y.from, right - left, y.to - y.from);
    cairo_stroke(canvas);
}

void canvas_axes(cairo_t *canvas, struct scale x, const char *x_name, struct scale y,
                 const char *y_name)
{
    struct text_style style = {NAME_TEXT, 0.5, INK};
    double bottom = fmax(y.from, y.to);

    draw_frame(canvas, x.from, x.to, y);
    draw_ticks(canvas, x, bottom, BELOW);
    draw_ticks(canvas, y, x.from, LEFT);
    canvas_text(canvas, (x.from + x.to) / 2, bottom + 52, style, "%s", x_name);
    canvas_text(canvas, x.from - 90, (y.from + y.to) / 2, style, "%s", y_name);
}

void canvas_colour_bar(cairo_t *canvas, double x, struct scale values, const char *name)
{
    for (int y = (int)values.to; y < values.from; y++) {
        canvas_colour(canvas, heat_colour((values.from - y) / (values.from - values.to)));
        cairo_rectangle(canvas, x, y, BAR_WIDTH, 1);
        cairo_fill(canvas);
    }
    draw_frame(canvas, x, x + BAR_WIDTH, values);
    draw_ticks(canvas, values, x + BAR_WIDTH, RIGHT);
    canvas_text(canvas, x + BAR_WIDTH / 2.0, values.from + 24,
                (struct text_style){NAME_TEXT, 0.5, INK}, "%s", name);
}

struct colour colour_mix(struct colour from, struct colour to, double fraction)
{
    return (struct colour){from.red + fraction * (to.red - from.red),
                           from.green + fraction * (to.green - from.green),
                           from.blue + fraction * (to.blue - from.blue)};
}

/* Brightness rises all the way, so the order survives a poor projector or colour blindness. */
struct colour heat_colour(double fraction)
{
    static const struct colour stops[] = {{0.03, 0.02, 0.16}, {0.30, 0.07, 0.46},
                                          {0.64, 0.16, 0.42}, {0.91, 0.38, 0.17},
                                          {0.98, 0.70, 0.15}, {1.00, 0.98, 0.72}};
    const int spans = sizeof stops / sizeof *stops - 1;
    double place = fmin(fmax(fraction, 0), 1) * spans;
    int span = (int)fmin(place, spans - 1);

    return colour_mix(stops[span], stops[span + 1], place - span);
}

struct colour rank_colour(int rank)
{
    static const struct colour colours[RANK_COLOURS] = {
        {0.00, 0.42, 0.70}, {0.84, 0.37, 0.00}, {0.00, 0.56, 0.40}, {0.70, 0.22, 0.55},
        {0.66, 0.52, 0.00}, {0.38, 0.30, 0.76}, {0.78, 0.14, 0.18}, {0.05, 0.56, 0.64}};

    return colours[rank % RANK_COLOURS];
}
