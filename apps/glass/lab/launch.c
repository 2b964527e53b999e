#include "lab/launch.h"

#include "lab/progress.h"
#include "lab/text.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LINES_SHOWN = 20 };

void command_add(GPtrArray *command, ...)
{
    va_list arguments;

    va_start(arguments, command);
    for (char *word; (word = va_arg(arguments, char *));)
        g_ptr_array_add(command, word);
    va_end(arguments);
}

static void prepare_child(void *input)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(*(int *)input, STDIN_FILENO);
}

static int file_holding(const GString *text)
{
    int file = memfd_create("input", MFD_CLOEXEC);

    if (file < 0 || (text && pwrite(file, text->str, text->len, 0) != (ssize_t)text->len))
        fail(EXIT_FAILURE, "cannot make a file in memory: %m");
    return file;
}

/* The program that a command is about, past any "env NAME=VALUE". */
static const char *program_of(char **arguments)
{
    if (g_str_equal(*arguments, "env"))
        for (arguments++; arguments[1] && strchr(*arguments, '=');)
            arguments++;
    return *arguments;
}

struct outcome launch(const GPtrArray *command, const GString *input)
{
    g_autofree char **arguments = g_new0(char *, command->len + 1);
    g_autoptr(GError) problem = NULL;
    struct outcome outcome = {0};
    int input_file = file_holding(input), status;

    memcpy(arguments, command->pdata, command->len * sizeof *arguments);
    gint64 start = g_get_monotonic_time();
    if (!g_spawn_sync(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, prepare_child, &input_file,
                      &outcome.output, &outcome.errors, &status, &problem))
        fail(EXIT_FAILURE, "%s", problem->message);
    outcome.seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    close(input_file);

    if (WIFSIGNALED(status))
        outcome.failure =
            words("%s was killed by signal %d", program_of(arguments), WTERMSIG(status));
    else if (WEXITSTATUS(status) != 0)
        outcome.failure =
            words("%s exited with status %d", program_of(arguments), WEXITSTATUS(status));
    return outcome;
}

void outcome_free(struct outcome *outcome)
{
    g_free(outcome->output);
    g_free(outcome->errors);
}

void outcome_fail(const struct outcome *outcome, const char *what)
{
    g_auto(GStrv) lines = g_strsplit(g_strchomp(outcome->errors), "\n", 0);
    int count = (int)g_strv_length(lines);

    progress_wipe();
    for (int i = MAX(0, count - LINES_SHOWN); i < count; i++)
        fprintf(stderr, "%s\n", words("%s", lines[i]));
    fail(EXIT_FAILURE, "%s: %s", what, outcome->failure);
}

const char *outcome_reason(const struct outcome *outcome)
{
    g_autoptr(GRegex) first_line = g_regex_new("^(?:glass: rank \\d+: )?(.+?)(?:\\. Try .*)?$",
                                               G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(first_line, outcome->errors, 0, &match))
        return outcome->failure;

    g_autofree char *reason = g_match_info_fetch(match, 1);
    return words("%s", reason);
}

const char *installed(const char *path)
{
    g_autoptr(GError) problem = NULL;
    g_autofree char *self = g_file_read_link("/proc/self/exe", &problem);

    if (!self)
        fail(EXIT_FAILURE, "%s", problem->message);
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *whole = g_canonicalize_filename(path, folder);
    return g_intern_string(whole);
}
