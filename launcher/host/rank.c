/* What a rank inherits, and the carrying of what passes through it:
 *
 *   0                 mpiexec's standard input for rank 0, /dev/null for the others
 *   1, 2              pipes to a relay; terminals for rank 0 if mpiexec writes to one
 *   PMI_FD            a socket for the PMI-1 protocol, by which ranks find each other
 *   GLASS_CONTROL_FD  a socket for diagnosis
 *   GLASS_SHM_FD      an empty memory file, the same one for all ranks of the host
 *   GLASS_JOURNAL_FD  an empty memory file of its own, if events are being recorded
 *   GLASS_LIFELINE_FD a pipe that is never written; see tie_lifeline
 */
#include "host/rank.h"

#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 1 << 17,
    /* Above the numbers that shell scripts redirect, and far below the limit of select(). */
    FIRST_INHERITED_FD = 20,
};

/* The indexes that pipe() gives its two ends serve for sockets and terminals as well. */
enum { OUR_END, RANKS_END };

static message_handler *send_to_job;
static struct start start;
static int null_fd;
static int pmi_number, control_number, journal_number, lifeline_number;
static struct writer input = {.ended = true}; /* to rank 0, when its input is relayed */

/* Gives `fd` a second number, which `variable` tells to the ranks. */
static int announce(const char *variable, int fd, int duplicate_command)
{
    int number = fd < 0 ? -1 : fcntl(fd, duplicate_command, FIRST_INHERITED_FD);

    if (number < 0)
        die(STATUS_FAILED, "cannot make a descriptor for %s: %s", variable, strerror(errno));
    set_number_variable(variable, number);
    return number;
}

void ranks_open(const struct start *job_start, message_handler *to_job)
{
    start = *job_start;
    send_to_job = to_job;
    relays_open(to_job);

    int shared_memory = memfd_create("glass-shm", MFD_CLOEXEC);
    announce("GLASS_SHM_FD", shared_memory, F_DUPFD);
    close(shared_memory);

    /* These only keep a number free, so that each rank can get its own descriptor under it. */
    null_fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
    pmi_number = announce("PMI_FD", null_fd, F_DUPFD_CLOEXEC);
    control_number = announce("GLASS_CONTROL_FD", null_fd, F_DUPFD_CLOEXEC);
    lifeline_number = announce("GLASS_LIFELINE_FD", null_fd, F_DUPFD_CLOEXEC);
    if (start.keep_journals)
        journal_number = announce("GLASS_JOURNAL_FD", null_fd, F_DUPFD_CLOEXEC);
    else
        unsetenv("GLASS_JOURNAL_FD");
}

static void refuse_long_line(struct line_socket *socket)
{
    char *reason = format_text("rank %d wrote a line of more than %d bytes to its %s socket",
                               socket->rank->number, LONGEST_LINE,
                               socket->kind == MESSAGE_PMI ? "PMI" : "control");

    reader_stop(&socket->reader);
    send_to_job(&(struct message){MESSAGE_FAILED, 0, STATUS_FAILED, reason, strlen(reason)});
    free(reason);
}

/* Returns whether there was anything to read. */
static bool pass_lines(struct line_socket *socket)
{
    struct rank *rank = socket->rank;
    const char *line;

    if (!reader_fill(&socket->reader))
        return false;
    /* What the rank printed before it spoke, such as its reason for aborting, goes first. */
    relay_poll(&rank->output);
    relay_poll(&rank->errors);
    while ((line = bytes_take_line(&socket->reader.bytes)))
        send_to_job(&(struct message){socket->kind, rank->number, 0, line, strlen(line)});
    if (socket->reader.bytes.length > LONGEST_LINE)
        refuse_long_line(socket);
    return true;
}

static void on_lines(void *socket)
{
    pass_lines(socket);
}

static void start_line_socket(struct line_socket *socket, struct rank *rank, enum message_kind kind,
                              int fd)
{
    socket->kind = kind;
    socket->rank = rank;
    reader_start(&socket->reader, fd, on_lines, socket);
    writer_start(&socket->writer, fd, NULL);
}

static void close_line_socket(struct line_socket *socket)
{
    reader_stop(&socket->reader);
    writer_stop(&socket->writer);
    close(socket->reader.watch.fd);
}

static void on_input_written(void *unused)
{
    (void)unused;
    if (!input.ended)
        send_to_job(&(struct message){.kind = MESSAGE_INPUT_TAKEN});
}

static int open_input(const struct rank *rank, struct process_setup *setup)
{
    int ends[2];

    if (rank->number != 0) {
        ends[0] = fcntl(null_fd, F_DUPFD_CLOEXEC, 0);
    } else if (!start.relay_input) {
        return 0;
    } else {
        if (pipe2(ends, O_CLOEXEC) < 0)
            return -1;
        writer_start(&input, ends[1], on_input_written);
    }
    process_redirect(setup, ends[0], STDIN_FILENO);
    return ends[0];
}

/* A terminal that changes no bytes. It lets rank 0 see that a person is watching. */
static bool open_terminal(int ends[2], int columns)
{
    struct termios raw = {0};
    struct winsize size = {.ws_row = 24, .ws_col = (unsigned short)columns};

    cfmakeraw(&raw);
    if (openpty(&ends[OUR_END], &ends[RANKS_END], NULL, &raw, &size) < 0)
        return false;
    fcntl(ends[OUR_END], F_SETFD, FD_CLOEXEC);
    fcntl(ends[RANKS_END], F_SETFD, FD_CLOEXEC);
    return true;
}

/* These two return our end, or -1, and arrange for the rank to get the other as `number`. */
static int open_output(const struct rank *rank, struct process_setup *setup, int number)
{
    int ends[2];
    bool wants_terminal = rank->number == 0 && start.columns[number] > 0;

    if (!(wants_terminal && open_terminal(ends, start.columns[number])) &&
        pipe2(ends, O_CLOEXEC) < 0)
        return -1;
    process_redirect(setup, ends[RANKS_END], number);
    return ends[OUR_END];
}

static int open_socket(struct process_setup *setup, int number)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return -1;
    process_redirect(setup, ends[RANKS_END], number);
    return ends[OUR_END];
}

static int open_journal(struct rank *rank, struct process_setup *setup)
{
    if (!start.keep_journals)
        return 0;
    rank->journal_fd = memfd_create("glass-journal", MFD_CLOEXEC);
    process_redirect(setup, rank->journal_fd, journal_number);
    return rank->journal_fd;
}

/* Returns the rank's end, or -1. */
static int open_lifeline(struct rank *rank, struct process_setup *setup)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) < 0)
        return -1;
    rank->lifeline = ends[1];
    process_redirect(setup, ends[0], lifeline_number);
    return ends[0];
}

/* If we are killed, so is our child. But that may be a script, `time` or a debugger, with the MPI
 * program below it. So the kernel is to kill the whole group when our end of this pipe closes. */
static void tie_lifeline(int ranks_end, pid_t group)
{
    fcntl(ranks_end, F_SETOWN, -group);
    fcntl(ranks_end, F_SETSIG, SIGKILL);
    fcntl(ranks_end, F_SETFL, O_ASYNC);
}

/* After a failure our own ends stay open: the job is about to end. */
int rank_start(struct rank *rank, struct process_setup *setup, callback *output_ended)
{
    int output = open_output(rank, setup, STDOUT_FILENO);
    int errors = open_output(rank, setup, STDERR_FILENO);
    int pmi = open_socket(setup, pmi_number);
    int control = open_socket(setup, control_number);
    int lifeline = open_lifeline(rank, setup);
    bool opened = output >= 0 && errors >= 0 && pmi >= 0 && control >= 0 && lifeline >= 0 &&
                  open_input(rank, setup) >= 0 && open_journal(rank, setup) >= 0;
    int error = opened ? process_start(&rank->process, setup) : errno;

    if (!error)
        tie_lifeline(lifeline, rank->process.pid);
    for (int i = 0; i < setup->redirection_count; i++)
        if (setup->redirections[i].from != rank->journal_fd)
            close(setup->redirections[i].from);
    if (error)
        return error;
    relay_start(&rank->output, output, rank->number, STDOUT_FILENO, output_ended, rank);
    relay_start(&rank->errors, errors, rank->number, STDERR_FILENO, output_ended, rank);
    start_line_socket(&rank->pmi, rank, MESSAGE_PMI, pmi);
    start_line_socket(&rank->control, rank, MESSAGE_CONTROL, control);
    return 0;
}

static void deliver_input(const struct message *message)
{
    if (input.ended)
        return;
    if (message->length == 0) {
        writer_stop(&input);
        close(input.watch.fd);
        return;
    }
    writer_queue(&input, message->data, message->length);
    writer_flush(&input);
}

void rank_deliver(struct rank *rank, const struct message *message)
{
    if (message->kind == MESSAGE_INPUT) {
        deliver_input(message);
        return;
    }
    struct writer *writer =
        message->kind == MESSAGE_PMI ? &rank->pmi.writer : &rank->control.writer;
    writer_queue(writer, message->data, message->length);
    writer_queue(writer, "\n", 1);
    writer_flush(writer);
}

void rank_drain(struct rank *rank)
{
    relay_drain(&rank->output);
    relay_drain(&rank->errors);
    for (int i = 0; i < MOST_READS_TO_DRAIN && pass_lines(&rank->control); i++)
        continue;
    for (int i = 0; i < MOST_READS_TO_DRAIN && pass_lines(&rank->pmi); i++)
        continue;
}

bool rank_output_has_ended(const struct rank *rank)
{
    return rank->output.reader.ended && rank->errors.reader.ended;
}

void rank_close(struct rank *rank)
{
    relay_close(&rank->output);
    relay_close(&rank->errors);
    close_line_socket(&rank->pmi);
    close_line_socket(&rank->control);
    close(rank->lifeline);
}
