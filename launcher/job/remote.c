/* The link to one agent: a carrier (ssh, srun) that runs `mpiexec --agent` on another host, and
 * frames on its standard input and output. Nothing of the job is on a command line, where a shell
 * would split it again and `ps` would show it.
 *
 * The agent greets us with a line of text, which any version on any machine can read. Then we ping
 * it, a few times at once and later every second. A ping does two things. Its answer shows that the
 * host is alive, however busy the ranks are. And the agent's clock was read between our two
 * readings, which gives the offset to within half the round trip: the shortest trip wins. */
#include "job/remote.h"

#include "base/clock.h"
#include "base/settings.h"
#include "command/slurm.h"
#include "host/network.h"
#include "io/frame.h"
#include "io/process.h"
#include "io/stream.h"
#include "job/output.h"

#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_PINGS = 5, LONGEST_NOISE = 1 << 16 };
static const double CARRIER_EXIT_SECONDS = 2; /* from the end of the link to killing the carrier */

struct remote {
    const char *host;
    int job_size;
    remote_handler *handler;
    void *context;
    enum { GREETING, TALKING, CLOSING, CLOSED } state;
    bool owes_explanation; /* the link broke, and the carrier's exit status should say why */

    struct words command;
    struct process carrier;
    struct reader reader;
    struct writer writer;

    struct timer timer; /* the heartbeat, and later the carrier's deadline */
    int silent_seconds, patience;
    int64_t ping_sent_at; /* 0 if none is under way */
    int64_t shortest_trip, clock_offset;
    int pongs;
    struct network network; /* from MESSAGE_READY, which waits here for the first pings */
};

static void add_split(struct words *command, const char *text)
{
    char *copy = format_text("%s", text);

    for (char *rest = copy, *word; (word = strsep(&rest, " \t"));)
        if (*word)
            words_add(command, word);
    free(copy);
}

/* ssh hands its command to a shell. Other carriers may not, so quotes are added only if needed. */
static void add_for_shell(struct words *command, const char *word)
{
    struct bytes quoted = {0};

    if (!strpbrk(word, " \t\n!\"#$&'()*;<>?[\\]^`{|}~")) {
        words_add(command, word);
        return;
    }
    bytes_append(&quoted, "'", 1);
    for (; *word; word++)
        bytes_append(&quoted, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    bytes_append(&quoted, "'", sizeof "'");
    words_add(command, quoted.front);
    bytes_free(&quoted);
}

static void make_command(struct words *command, const char *host, const char *rsh)
{
    if (!rsh && in_slurm_allocation()) {
        /* One task that may use all that the allocation has on its node. */
        add_split(command, "srun --nodes=1 --ntasks=1 --ntasks-per-node=1 --whole --overlap "
                           "--cpu-bind=none --mpi=none --quiet --nodelist");
        words_add(command, host);
        words_add(command, own_path());
    } else {
        /* Many hosts cannot ask for passwords at once. */
        add_split(command, rsh ?: "ssh -T -o BatchMode=yes");
        words_add(command, host);
        add_for_shell(command, own_path());
    }
    words_add(command, "--agent");
}

__attribute__((format(printf, 2, 3))) static void report(struct remote *remote, const char *format,
                                                         ...)
{
    char reason[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    remote->handler(remote->context,
                    &(struct message){MESSAGE_FAILED, 0, STATUS_FAILED, reason, strlen(reason)});
}

static void finish(void *context)
{
    struct remote *remote = context;

    timer_stop(&remote->timer);
    remote->state = CLOSED;
    remote->handler(remote->context, &(struct message){.kind = MESSAGE_FINISHED});
}

static void kill_carrier(void *context)
{
    struct remote *remote = context;

    process_signal_group(&remote->carrier, SIGKILL);
}

/* The end of its input tells the agent to kill its ranks and go. The host counts as finished only
 * when the carrier has gone too, so that mpiexec leaves no process behind. */
static void hang_up(struct remote *remote, double carrier_seconds)
{
    if (remote->state >= CLOSING)
        return;
    remote->state = CLOSING;
    reader_stop(&remote->reader);
    writer_stop(&remote->writer);
    close(remote->reader.watch.fd);
    close(remote->writer.watch.fd);
    timer_start(&remote->timer, carrier_seconds, remote->carrier.running ? kill_carrier : finish,
                remote);
}

void remote_send(struct remote *remote, const struct message *message)
{
    if (remote->state == GREETING && message->kind == MESSAGE_STOP) {
        process_signal_group(&remote->carrier, SIGTERM);
        hang_up(remote, CARRIER_EXIT_SECONDS);
    } else if (remote->state == TALKING && !remote->writer.ended) {
        frame_append(&remote->writer.backlog, message);
        writer_flush(&remote->writer);
    }
}

static void ping(struct remote *remote)
{
    remote->ping_sent_at = clock_nanoseconds();
    remote_send(remote, &(struct message){.kind = MESSAGE_PING});
}

static void on_pong(struct remote *remote, int64_t agent_clock)
{
    int64_t trip = clock_nanoseconds() - remote->ping_sent_at;

    if (remote->pongs++ == 0 || trip < remote->shortest_trip) {
        remote->shortest_trip = trip;
        remote->clock_offset = remote->ping_sent_at + trip / 2 - agent_clock;
    }
    remote->ping_sent_at = 0;
    if (remote->pongs < FIRST_PINGS)
        ping(remote);
    else if (remote->pongs == FIRST_PINGS)
        remote->handler(remote->context,
                        &(struct message){MESSAGE_READY, 0, 0, (const char *)&remote->network,
                                          sizeof remote->network});
}

/* Silence is counted in beats, not by the clock, so the time that mpiexec itself spends stopped is
 * not held against the host. */
static void on_heartbeat(void *context)
{
    struct remote *remote = context;

    if (remote->silent_seconds++ >= remote->patience) {
        report(remote, "%s for %d s (--host-timeout)",
               remote->state == GREETING ? "cannot be reached: no answer" : "lost: no sign of life",
               remote->patience);
        hang_up(remote, 0);
        return;
    }
    timer_start(&remote->timer, 1, on_heartbeat, remote);
    if (remote->state == TALKING && !remote->ping_sent_at)
        ping(remote);
    else /* the ping is queued behind much data, but the agent must hear from us */
        remote_send(remote, &(struct message){.kind = MESSAGE_PATIENCE, .value = remote->patience});
}

static bool is_valid(const struct remote *remote, const struct message *message)
{
    if (message->rank < 0 || message->rank >= remote->job_size)
        return false;
    switch (message->kind) {
    case MESSAGE_READY:
        return message->length == sizeof remote->network;
    case MESSAGE_OUTPUT:
        return message->value == STDOUT_FILENO || message->value == STDERR_FILENO;
    case MESSAGE_PONG:
        return remote->ping_sent_at && message->value >= 0;
    case MESSAGE_PMI:
    case MESSAGE_CONTROL:
    case MESSAGE_INPUT_TAKEN:
    case MESSAGE_EXITED:
    case MESSAGE_FAILED:
    case MESSAGE_FINISHED:
    case MESSAGE_JOURNAL_PART:
        return true;
    default:
        return false;
    }
}

static void on_ready(struct remote *remote, const struct message *message)
{
    struct network *network = &remote->network;

    memcpy(network, message->data, sizeof *network);
    network->address[sizeof network->address - 1] = '\0';
    network->launcher_address[sizeof network->launcher_address - 1] = '\0';
    if (!remote->ping_sent_at)
        ping(remote);
}

static void take_frames(struct remote *remote)
{
    while (remote->state == TALKING) {
        struct message message;
        enum frame_result result = frame_take(&remote->reader.bytes, &message);

        if (result == FRAME_INCOMPLETE)
            return;
        if (result == FRAME_INVALID || !is_valid(remote, &message)) {
            report(remote, "what came from its agent makes no sense; does %s alter the bytes?",
                   remote->command.items[0]);
            hang_up(remote, CARRIER_EXIT_SECONDS);
        } else if (message.kind == MESSAGE_READY) {
            on_ready(remote, &message);
        } else if (message.kind == MESSAGE_PONG) {
            on_pong(remote, message.value);
        } else if (message.kind == MESSAGE_FINISHED) {
            hang_up(remote, CARRIER_EXIT_SECONDS);
        } else {
            remote->handler(remote->context, &message);
        }
    }
}

static void check_greeting(struct remote *remote, const char *greeting)
{
    char *rest;
    long version = strtol(greeting + strlen(GREETING_WORDS), &rest, 10);

    if (version != AGENT_WIRE_VERSION) {
        report(remote, "its %s has wire version %ld, and ours has %d; install the same Glass MPI",
               own_path(), version, AGENT_WIRE_VERSION);
    } else if (!starts_with(rest, " " OWN_BYTE_ORDER)) {
        report(remote, "its byte order is%.20s, and ours is " OWN_BYTE_ORDER, rest);
    } else {
        remote->state = TALKING;
        remote_send(remote, &(struct message){.kind = MESSAGE_PATIENCE, .value = remote->patience});
        return;
    }
    hang_up(remote, CARRIER_EXIT_SECONDS);
}

/* What comes before the greeting was printed by the login scripts of that host. */
static void take_greeting(struct remote *remote)
{
    const char *line;

    while (remote->state == GREETING && (line = bytes_take_line(&remote->reader.bytes))) {
        const char *greeting = strstr(line, GREETING_WORDS " ");

        if (greeting)
            check_greeting(remote, greeting);
        else
            fprintf(output_messages(), "%s: %s\n", remote->host, line);
    }
    if (remote->state == GREETING && remote->reader.bytes.length > LONGEST_NOISE)
        bytes_drop(&remote->reader.bytes, remote->reader.bytes.length - LONGEST_NOISE);
}

static bool read_link(struct remote *remote)
{
    if (!reader_fill(&remote->reader))
        return false;
    take_greeting(remote);
    if (remote->state == TALKING)
        remote->silent_seconds = 0;
    take_frames(remote);
    return true;
}

static void on_link_broken(struct remote *remote)
{
    if (remote->state >= CLOSING)
        return;
    remote->owes_explanation = true;
    hang_up(remote, CARRIER_EXIT_SECONDS);
}

static void on_readable(void *context)
{
    struct remote *remote = context;

    if (!read_link(remote) && remote->reader.ended)
        on_link_broken(remote);
}

static void on_carrier_ended(void *context, int wait_status)
{
    struct remote *remote = context;

    while (read_link(remote))
        continue;
    on_link_broken(remote);
    if (remote->owes_explanation && remote->pongs)
        report(remote, "lost: its agent was killed, or the connection to it broke (%s %s)",
               remote->command.items[0], describe_wait_status(wait_status));
    else if (remote->owes_explanation)
        report(remote, "cannot be reached, or cannot run %s (%s %s)", own_path(),
               remote->command.items[0], describe_wait_status(wait_status));
    process_signal_group(&remote->carrier, SIGKILL);
    finish(remote);
}

static void start_carrier(struct remote *remote)
{
    struct process_setup setup = {.path = remote->command.items[0],
                                  .arguments = remote->command.items};
    struct words environment = {0};
    int to_agent[2], from_agent[2];

    if (pipe2(to_agent, O_CLOEXEC) < 0 || pipe2(from_agent, O_CLOEXEC) < 0)
        die(STATUS_FAILED, "cannot make a pipe for host %s: %m", remote->host);
    /* An agent that inherited this would take the user's own login for its link to us. */
    for (char **variable = environ; *variable; variable++)
        if (!starts_with(*variable, "SSH_CONNECTION="))
            words_add(&environment, *variable);
    setup.environment = environment.items;
    process_redirect(&setup, to_agent[0], STDIN_FILENO);
    process_redirect(&setup, from_agent[1], STDOUT_FILENO);
    int error = process_start(&remote->carrier, &setup);
    words_free(&environment);
    close(to_agent[0]);
    close(from_agent[1]);
    reader_start(&remote->reader, from_agent[0], on_readable, remote);
    writer_start(&remote->writer, to_agent[1], NULL);
    if (error) {
        report(remote, "cannot run %s: %s", setup.path, strerror(error));
        hang_up(remote, 0);
    }
}

struct remote *remote_open(const char *host, const struct options *options, int job_size,
                           remote_handler *handler, void *context)
{
    struct remote *remote = allocate_array(1, sizeof *remote);

    *remote = (struct remote){.host = host,
                              .job_size = job_size,
                              .handler = handler,
                              .context = context,
                              .carrier = {.ended = on_carrier_ended, .context = remote},
                              .patience =
                                  (int)setting_number(SETTING_HOST_TIMEOUT, DEFAULT_HOST_TIMEOUT)};
    make_command(&remote->command, host, options->rsh);
    timer_start(&remote->timer, 0, on_heartbeat, remote);
    start_carrier(remote);
    return remote;
}

int64_t remote_clock_offset(const struct remote *remote)
{
    return remote->clock_offset;
}
