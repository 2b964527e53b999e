/* Every rank has said that it is asleep, and the packets sent add up to the packets handled. That
 * is not yet proof, because the reports are from different moments: a rank may since have been
 * woken by a packet, and sent one that another rank has counted.
 *
 * So we ask again, in a wave. A rank answers only once it is asleep. If its counts are unchanged,
 * it handled nothing between its two reports, and so was asleep all that time. If that holds for
 * all, then at the moment the wave began every rank was asleep, with exactly those counts: nothing
 * was on its way, and nothing ever will be. */
#include "diagnosis/deadlock.h"

#include "support.h"

struct detector detector_create(int size)
{
    return (struct detector){.size = size,
                             .latest = allocate_array(size, sizeof(struct sleep_report)),
                             .has_reported = allocate_array(size, sizeof(bool))};
}

enum verdict detector_add(struct detector *detector, int rank, struct sleep_report report)
{
    struct sleep_report before = detector->latest[rank];
    uint64_t on_the_way = 0;
    bool all_in_finalize = true, all_answered = true;

    if (report.sent != before.sent || report.handled != before.handled ||
        report.in_finalize != before.in_finalize)
        detector->wave_is_open = false;
    detector->latest[rank] = report;
    detector->has_reported[rank] = true;

    for (int each = 0; each < detector->size; each++) {
        const struct sleep_report *latest = &detector->latest[each];
        if (!detector->has_reported[each])
            return VERDICT_NONE;
        on_the_way += latest->sent - latest->handled;
        all_in_finalize &= latest->in_finalize;
        all_answered &= latest->wave == detector->wave;
    }
    /* Once all are in MPI_Finalize, it is the launcher that they wait for. */
    if (on_the_way != 0 || all_in_finalize)
        return VERDICT_NONE;
    if (detector->wave_is_open)
        return all_answered ? VERDICT_DEADLOCK : VERDICT_NONE;
    detector->wave++;
    detector->wave_is_open = true;
    return VERDICT_START_WAVE;
}
