/* Tables of numbers as people and spreadsheets save them; see csv.h.
 *
 * Lines of words above the numbers are titles, and the last of them heads the columns. Once the
 * numbers have begun, anything else is an error that names its line: we never guess a value. */
#include "csv.h"

#include "app.h"
#include "files.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define SEPARATORS      ",;|"
#define PADDING         " \t\"'"

enum { MAX_CSV_BYTES = 1 << 30, NO_COLUMN = -1 };

/* What one line turned out to hold. */
struct row {
    int width, cells, numbers; /* all its cells, those that hold data, and the numbers in those */
    const char *first_word;    /* the first cell that is not a number */
    bool blank_corner;
    int x_column, y_column, c_column; /* the cells that hold these names */
};

static const struct row no_cells = {
    .x_column = NO_COLUMN, .y_column = NO_COLUMN, .c_column = NO_COLUMN};

struct table {
    const char *path;
    int line;
    double *values;
    size_t count;
    int rows, columns;
    struct row heading;
};

static char *trim(char *text, const char *padding)
{
    text += strspn(text, padding);
    for (size_t length = strlen(text); length && strchr(padding, text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

/* Commas rank below semicolons and tabs, since between those they are decimal commas. */
static const char *separator_of(const char *line)
{
    static const char *const separators[] = {";", "|", "\t", ","};
    bool padded_commas = strstr(line, ",\t") || strstr(line, "\t,");

    for (size_t i = 0; !padded_commas && i < sizeof separators / sizeof *separators; i++)
        if (strstr(line, separators[i]))
            return separators[i];
    return padded_commas ? "," : " ";
}

static bool parse_number(char *cell, double *value)
{
    char *comma = strchr(cell, ','), *end;

    if (comma)
        *comma = '.';
    *value = strtod(cell, &end);
    if (comma)
        *comma = ',';
    return end != cell && !*end;
}

/* What spreadsheets and R write in place of a number, such as NA and #DIV/0!. */
static bool begins_with_missing_value(const char *text)
{
    static const char *const marks[] = {"NA",     "N/A",   "#N/A",  "#DIV/0!", "#NAME?",
                                        "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    size_t length = strcspn(text, PADDING SEPARATORS);

    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        if (strlen(marks[i]) == length && strncasecmp(text, marks[i], length) == 0)
            return true;
    return false;
}

/* A first value that is missing or misspelt, such as "(0.5)", must not pass for a title. */
static bool is_title(const char *cell)
{
    bool has_letter = false;

    for (const char *letter = cell; *letter; letter++)
        has_letter |= isalpha((unsigned char)*letter) != 0;
    return (has_letter || !strpbrk(cell, "0123456789")) && !begins_with_missing_value(cell);
}

static bool names_x_and_c(struct row heading)
{
    return heading.x_column != NO_COLUMN && heading.c_column != NO_COLUMN &&
           heading.y_column == NO_COLUMN;
}

/* Under a blank corner, pandas and R only number the rows. */
static bool holds_data(struct row heading, int column)
{
    if (names_x_and_c(heading))
        return column == heading.x_column || column == heading.c_column;
    return column > 0 || !heading.blank_corner;
}

/* Splits a line, and puts its numbers after the table's values without counting them in yet. */
static struct row scan_row(struct table *table, char *line)
{
    struct row row = no_cells;
    const char *separator = separator_of(line);

    while (line) {
        char *cell = trim(strsep(&line, separator), PADDING);

        if (*separator == ' ' && !*cell)
            continue;
        int column = row.width++;
        if (!holds_data(table->heading, column))
            continue;
        if (parse_number(cell, &table->values[table->count + row.numbers]))
            row.numbers++;
        else if (!row.first_word)
            row.first_word = cell;
        row.blank_corner |= column == 0 && !*cell;
        if (strcasecmp(cell, "x") == 0)
            row.x_column = column;
        if (strcasecmp(cell, "y") == 0)
            row.y_column = column;
        if (strcasecmp(cell, "c") == 0)
            row.c_column = column;
        row.cells++;
    }
    return row;
}

/* pandas heads its columns ",0,1,2": numbers, but no data. */
static bool counts_columns(const struct table *table, struct row row)
{
    for (int i = 0; i < row.numbers; i++)
        if (table->values[i] != i)
            return false;
    return row.blank_corner;
}

static bool add_line(struct table *table, char *line)
{
    struct row row = scan_row(table, line);
    bool only_words = row.numbers == 0 && row.first_word && is_title(row.first_word);

    if (table->rows == 0 && (only_words || counts_columns(table, row))) {
        if (!names_x_and_c(table->heading) || row.x_column != NO_COLUMN) /* else, their units */
            table->heading = row;
        return true;
    }
    if ((row.first_word && !*row.first_word) || row.cells < (names_x_and_c(table->heading) ? 2 : 1))
        return app_problem("%s, line %d: a cell is empty", table->path, table->line);
    if (row.first_word)
        return app_problem(
            "%s, line %d: '%.40s' is not a number (begin the line with # to skip it)", table->path,
            table->line, row.first_word);
    if (names_x_and_c(table->heading) && row.width > table->heading.width)
        return app_problem("%s, line %d: %d cells, but the heading has %d", table->path,
                           table->line, row.width, table->heading.width);
    if (table->rows > 0 && row.cells != table->columns)
        return app_problem("%s, line %d: %d value%s, but the lines above have %d", table->path,
                           table->line, row.cells, plural(row.cells), table->columns);
    table->columns = row.cells;
    table->count += row.cells;
    table->rows++;
    return true;
}

/* Cuts off the next line, which may end in LF, CRLF or CR, and drops separators at its end. */
static char *next_line(char **text)
{
    char *line = *text;
    size_t length = strcspn(line, "\r\n");
    bool is_empty_cell = length == 2 && strncmp(line, "\"\"", 2) == 0; /* pandas' missing value */

    *text += length + (strncmp(line + length, "\r\n", 2) == 0 ? 2 : line[length] != '\0');
    while (!is_empty_cell && length && strchr(PADDING SEPARATORS, line[length - 1]))
        length--;
    line[length] = '\0';
    return line + strspn(line, " ");
}

static bool parse_table(struct table *table, char *text, size_t bytes)
{
    if (strlen(text) != bytes)
        return app_problem("%s is not plain text; save it as CSV in UTF-8", table->path);
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    for (table->line = 1; *text; table->line++) {
        char *line = next_line(&text);
        bool is_comment = *line == '#' && !begins_with_missing_value(line);

        if (*line && !is_comment && !add_line(table, line))
            return false;
    }
    return table->count > 0 || app_problem("%s holds no numbers", table->path);
}

/* Two columns have no inner cells as a grid, so they are x and c. But a single column with decimal
 * commas looks like two; the even steps of x tell them apart. */
static bool keep_value_column(struct table *table)
{
    struct row heading = table->heading;
    int x_column = names_x_and_c(heading) ? heading.x_column > heading.c_column
                                          : heading.x_column == 1 + heading.blank_corner;
    const double *x = table->values + x_column;
    double step = (x[2 * (table->rows - 1)] - x[0]) / (table->rows - 1);

    for (int i = 1; i < table->rows; i++)
        if (!(step > 0 && fabs(x[2 * i] - x[2 * (i - 1)] - step) < step / 4))
            return app_problem("%s has two columns, taken as x and a value, but x goes from %g to "
                               "%g and must rise in even steps (are these decimal commas?)",
                               table->path, x[2 * (i - 1)], x[2 * i]);
    for (int i = 0; i < table->rows; i++)
        table->values[i] = table->values[2 * i + 1 - x_column];
    table->columns = 1;
    return true;
}

static bool table_to_field(struct table *table, struct field *field)
{
    if (table->columns > 2 &&
        (table->heading.x_column != NO_COLUMN || table->heading.y_column != NO_COLUMN))
        return app_problem("%s lists points by their coordinates in %d columns; give the columns "
                           "x,c alone, a plain grid of values, or a .npy file",
                           table->path, table->columns);
    if (table->columns == 2 && !keep_value_column(table))
        return false;

    struct field view = {{2, {1, table->rows, table->columns}}, table->values};
    if (table->rows == 1 || table->columns == 1)
        view.shape = shape_cube(1, table->rows * table->columns);
    *field = field_copy(&view);
    return field_check_finite(field, table->path);
}

static bool read_table(FILE *file, const char *path, size_t bytes, struct field *field)
{
    if (bytes > MAX_CSV_BYTES)
        return app_problem("%s is over the limit of 1 GiB for a .csv file; use .npy", path);

    /* A value takes at least two bytes of text. Pages that stay untouched cost nothing. */
    struct table table = {
        .path = path, .values = app_allocate(bytes / 2 + 2, sizeof(double)), .heading = no_cells};
    char *text = app_allocate(bytes + 1, 1);
    bool success =
        (fread(text, bytes, 1, file) == 1 || app_problem("cannot read all of %s", path)) &&
        parse_table(&table, text, bytes) && table_to_field(&table, field);

    free(text);
    free(table.values);
    return success;
}

bool csv_read(const char *path, struct field *field)
{
    size_t bytes;
    FILE *file = input_open(path, &bytes);

    if (!file)
        return false;
    bool success = read_table(file, path, bytes, field);
    fclose(file);
    return success;
}

/* Seventeen digits bring every double back exactly. */
bool csv_write(const char *path, const struct field *field, struct positions positions,
               const char *quantity)
{
    struct shape shape = field->shape;
    FILE *file = output_open(path);

    if (!file)
        return false;
    if (shape.dims != 2)
        fprintf(file, "%s,%s\n", shape.dims == 1 ? "x" : "x,y,z", quantity);
    for (size_t i = 0; i < shape_cells(shape); i++) {
        for (int axis = X; shape.dims != 2 && axis >= first_axis(shape); axis--) {
            size_t index = i / shape_stride(shape, axis) % shape.size[axis];

            fprintf(file, "%.17g,", positions.first + (double)index * positions.spacing);
        }
        bool ends_line = shape.dims != 2 || (i + 1) % shape.size[X] == 0;
        fprintf(file, "%.17g%c", field->cells[i], ends_line ? '\n' : ',');
    }
    return output_close(file, true);
}
