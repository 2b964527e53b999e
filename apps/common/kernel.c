/* See kernel.h. On a large grid the speed of memory is all that counts, and a step should read each
 * cell once and write it once. The reads are that already: neighbouring rows are still in the cache
 * from a moment ago. But before an ordinary store the processor fetches the cache line that is
 * about to be overwritten, which is half as much traffic again. A streaming store does not. */
#include "kernel.h"

#include "app.h"

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    LINE_BYTES = 64,
    LINE_CELLS = LINE_BYTES / sizeof(double),
    STREAMING_BYTES = 24 << 20, /* an array this large has left the cache by the next step */
    PREFETCH_CELLS = 256,       /* far enough ahead to cover the delay of memory */
};

/* Each caller passes a constant `dims`, and inlining gives it a loop with no test inside. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

struct kernel kernel_create(struct shape shape, struct weights weights)
{
    return (struct kernel){weights, shape.dims, shape_stride(shape, Y), shape_stride(shape, Z),
                           shape_cells(shape) > STREAMING_BYTES / sizeof(double)};
}

static ALWAYS_INLINE void update_cells(struct kernel kernel, int dims, double *restrict next,
                                       const double *restrict now, ptrdiff_t count)
{
#pragma omp simd
    for (ptrdiff_t i = 0; i < count; i++) {
        double sum = now[i - 1] + now[i + 1];

        if (dims > 1)
            sum += now[i - kernel.row] + now[i + kernel.row];
        if (dims > 2)
            sum += now[i - kernel.plane] + now[i + kernel.plane];
        next[i] = kernel.weights.own * now[i] + kernel.weights.neighbour * sum;
    }
}

static ALWAYS_INLINE void stream_line(double *to, const double line[LINE_CELLS])
{
#ifdef __SSE2__
    for (int i = 0; i < LINE_CELLS; i += 2)
        _mm_stream_pd(to + i, _mm_loadu_pd(line + i));
#else
    memcpy(to, line, LINE_BYTES);
#endif
}

static ALWAYS_INLINE void update_row(struct kernel kernel, int dims, double *next,
                                     const double *now, ptrdiff_t count)
{
    ptrdiff_t done = 0;

    if (kernel.streams && count >= LINE_CELLS) {
        ptrdiff_t furthest = dims == 3 ? kernel.plane : dims == 2 ? kernel.row : 0;

        done = -(uintptr_t)next % LINE_BYTES / sizeof(double); /* up to the first whole line */
        update_cells(kernel, dims, next, now, done);
        for (double line[LINE_CELLS]; done + LINE_CELLS <= count; done += LINE_CELLS) {
            __builtin_prefetch(now + done + furthest + PREFETCH_CELLS);
            update_cells(kernel, dims, line, now + done, LINE_CELLS);
            stream_line(next + done, line);
        }
    }
    update_cells(kernel, dims, next + done, now + done, count - done);
}

WIDE_VECTORS void kernel_update_row(const struct kernel *kernel, double *next, const double *now,
                                    ptrdiff_t count)
{
    if (kernel->dims == 1)
        update_row(*kernel, 1, next, now, count);
    else if (kernel->dims == 2)
        update_row(*kernel, 2, next, now, count);
    else
        update_row(*kernel, 3, next, now, count);
}

/* Streaming stores are not ordered with other stores, such as MPI's "the data are ready". */
void kernel_finish(const struct kernel *kernel)
{
    if (!kernel->streams)
        return;
#ifdef __SSE2__
    _mm_sfence();
#endif
}
