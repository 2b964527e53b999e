/* The table of options.h, laid over getopt_long(). */
#include "options.h"

#include "app.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* getopt_long() returns a letter for a short option, so our rows are numbered above the letters. */
enum { MAX_OPTIONS = 16, FIRST_ROW = 256, LABEL_SIZE = 128 };

/* A row as the user would write it: "N", "--verify", "--steps K" or "--dims 1|2|3". */
static const char *label(const struct app_option *option)
{
    static char text[LABEL_SIZE];

    if (!option->name)
        return option->value_name;
    int length = snprintf(text, sizeof text, "--%s", option->name);
    if (option->value_name)
        snprintf(text + length, sizeof text - length, " %s", option->value_name);
    for (int i = 0; option->choices && option->choices[i]; i++)
        length += snprintf(text + length, sizeof text - length, "%c%s", i ? '|' : ' ',
                           option->choices[i]);
    return text;
}

static _Noreturn void show_help(const char *summary, const struct app_option *table)
{
    app_print("Usage: mpiexec -n RANKS %s", app.name);
    for (const struct app_option *option = table; option->help; option++)
        if (!option->name)
            app_print(" %s", option->value_name);
    app_print(" [OPTION]...\n%s\n\n", summary);
    for (const struct app_option *option = table; option->help; option++) {
        if (strlen(label(option)) > 16)
            app_print("  %s\n  %-16s %s\n", label(option), "", option->help);
        else
            app_print("  %-16s %s\n", label(option), option->help);
    }
    app_print("  %-16s %s\n", "--help", "show this text");
    app_exit(EXIT_SUCCESS);
}

/* NAN unless the whole of the text is a number. */
static long double number_in(const char *text)
{
    char *end;
    long double number = strtold(text, &end);

    return end == text || *end ? NAN : number;
}

static long parse_count(const struct app_option *option, const char *text)
{
    long double number = number_in(text);

    if (number != floorl(number) || number < option->minimum || number > option->maximum)
        app_usage_error("%s takes a whole number from %ld to %ld, not '%s'", label(option),
                        option->minimum, option->maximum, text);
    return (long)number;
}

static double parse_positive(const struct app_option *option, const char *text)
{
    double number = (double)number_in(text);

    if (!isfinite(number) || number <= 0)
        app_usage_error("%s takes a positive number such as 1e-6, not '%s'", label(option), text);
    return number;
}

static int parse_choice(const struct app_option *option, const char *text)
{
    for (int i = 0; option->choices[i]; i++)
        if (strcasecmp(text, option->choices[i]) == 0)
            return i;
    app_usage_error("'%s' is not one of %s", text, label(option));
}

static void store(const struct app_option *option, const char *text)
{
    if (option->flag)
        *option->flag = true;
    else if (option->count)
        *option->count = parse_count(option, text);
    else if (option->positive)
        *option->positive = parse_positive(option, text);
    else if (option->choice)
        *option->choice = parse_choice(option, text);
    else if (*option->text)
        app_usage_error("%s is given twice", label(option));
    else
        *option->text = text;
}

static void store_operands(char **words, const struct app_option *table)
{
    for (const struct app_option *option = table; option->help; option++) {
        if (option->name)
            continue;
        if (!*words)
            app_usage_error("%s is missing: %s", label(option), option->help);
        store(option, *words++);
    }
    if (*words)
        app_usage_error("unexpected argument '%s'", *words);
}

void options_parse(int argc, char **argv, const char *summary, const struct app_option *table)
{
    struct option known[MAX_OPTIONS] = {{"help", no_argument, NULL, 'h'}};
    int count = 1, found;

    for (int row = 0; table[row].help; row++)
        if (table[row].name)
            known[count++] =
                (struct option){table[row].name, table[row].flag ? no_argument : required_argument,
                                NULL, FIRST_ROW + row};

    /* The leading colon stops getopt_long() from complaining once on every rank. */
    while ((found = getopt_long(argc, argv, ":h", known, NULL)) != -1) {
        if (found >= FIRST_ROW)
            store(&table[found - FIRST_ROW], optarg);
        else if (found == 'h')
            show_help(summary, table);
        else if (found == ':')
            app_usage_error("%s needs a value", argv[optind - 1]);
        else if (optopt >= '0' && optopt <= '9')
            app_usage_error("a negative number makes no sense here");
        else if (optopt > 0 && optopt < FIRST_ROW)
            app_usage_error("unknown option '-%c'", optopt);
        else
            app_usage_error("unknown option '%s'", argv[optind - 1]);
    }
    store_operands(argv + optind, table);
}
