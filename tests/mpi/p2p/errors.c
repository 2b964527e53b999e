/* Mistakes in point-to-point calls: each gets its class and a message, and the library goes on. */
#include "common.h"

#include <stdio.h>
#include <string.h>

static bool says(int code, int error_class, const char *words)
{
    char text[MPI_MAX_ERROR_STRING];
    int length;

    MPI_Error_string(code, text, &length);
    if (code != error_class || !strstr(text, words))
        fprintf(stderr, "error %d says: %s\n", code, text);
    return code == error_class && strstr(text, words);
}

static void bad_arguments_are_named(void)
{
    char range[64];
    int x = 0;

    let_errors_return();
    snprintf(range, sizeof range, "dest is 99, but MPI_COMM_WORLD has ranks 0 to %d", size - 1);
    EXPECT(says(MPI_Send(&x, 1, MPI_INT, 99, 0, WORLD), MPI_ERR_RANK, range));
    EXPECT(says(MPI_Send(&x, 1, MPI_INT, -1, 0, WORLD), MPI_ERR_RANK, "wrap round"));
    EXPECT(says(MPI_Send(&x, 1, MPI_INT, 0, -5, WORLD), MPI_ERR_TAG, "MPI_Send: tag is -5"));
    EXPECT(
        says(MPI_Send_c(&x, -2, MPI_INT, 0, 0, WORLD), MPI_ERR_COUNT, "MPI_Send_c: count is -2"));
    EXPECT(says(MPI_Send_c(&x, INT64_MAX, MPI_INT, 0, 0, WORLD), MPI_ERR_COUNT, "2^63"));
    EXPECT(says(MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD), MPI_ERR_BUFFER, "buf is NULL"));
    EXPECT(
        says(MPI_Send(&x, 1, MPI_DATATYPE_NULL, 0, 0, WORLD), MPI_ERR_TYPE, "MPI_DATATYPE_NULL"));
    EXPECT(says(MPI_Send(&x, 1, MPI_INT, 0, 0, MPI_COMM_NULL), MPI_ERR_COMM, "MPI_COMM_NULL"));
    EXPECT(says(MPI_Irecv(&x, 1, MPI_INT, 0, 0, WORLD, NULL), MPI_ERR_ARG, "request is NULL"));
    EXPECT(says(MPI_Init(NULL, NULL), MPI_ERR_OTHER, "only once"));
}

static void no_data_needs_no_datatype(void)
{
    MPI_Status status;
    int count;

    MPI_Sendrecv(NULL, 0, MPI_DATATYPE_NULL, right(), 4, NULL, 0, MPI_DATATYPE_NULL, left(),
                 MPI_ANY_TAG, WORLD, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    EXPECT(status.MPI_TAG == 4 && count == 0);
}

static void bad_handles_are_not_followed(void)
{
    MPI_Request request, stale, wild = (MPI_Request)0x7777777712345678;
    MPI_Datatype type;
    int x = 0;

    let_errors_return();
    MPI_Irecv(&x, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request);
    stale = request;
    EXPECT(says(MPI_Start(&request), MPI_ERR_REQUEST, "not persistent"));
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Irecv(&x, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request); /* takes the same slot */
    EXPECT(says(MPI_Wait(&stale, MPI_STATUS_IGNORE), MPI_ERR_REQUEST, "freed, or never set"));
    EXPECT(says(MPI_Wait(&wild, MPI_STATUS_IGNORE), MPI_ERR_REQUEST, "freed, or never set"));
    EXPECT(
        says(MPI_Send(&x, 1, MPI_INT, 0, 0, (MPI_Comm)request), MPI_ERR_COMM, "no communicator"));
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    MPI_Type_contiguous(1, MPI_INT, &type);
    EXPECT(says(MPI_Send(&x, 1, type, 0, 0, WORLD), MPI_ERR_TYPE, "MPI_Type_commit"));
    MPI_Type_free(&type);
}

static void truncation_keeps_what_fits(void)
{
    let_errors_return();
    for (int length = 10; length <= 1000000; length *= 10) {
        unsigned char *in = scratch(length);
        MPI_Request requests[2];
        MPI_Status statuses[2] = {{.MPI_ERROR = -1}, {.MPI_ERROR = -1}};

        MPI_Isend(filled(length, rank), length, MPI_BYTE, right(), 0, WORLD, &requests[0]);
        MPI_Irecv(in, length - 3, MPI_BYTE, left(), 0, WORLD, &requests[1]);
        EXPECT(says(MPI_Waitall(2, requests, statuses), MPI_ERR_IN_STATUS, "in the MPI_Irecv"));
        EXPECT(statuses[0].MPI_ERROR == MPI_SUCCESS && statuses[1].MPI_ERROR == MPI_ERR_TRUNCATE);
        EXPECT(holds(in, length - 3, left()) && in[length - 3] == 0);
        EXPECT(says(MPI_Sendrecv(filled(length, 0), length, MPI_BYTE, right(), 1, in, 2, MPI_BYTE,
                                 left(), 1, WORLD, MPI_STATUS_IGNORE),
                    MPI_ERR_TRUNCATE, "has room for 2"));
    }
}

static void buffered_send_needs_room(void)
{
    void *data = scratch(2000), *attached;
    MPI_Request request;
    int room;

    let_errors_return();
    EXPECT(says(MPI_Bsend(data, 1, MPI_BYTE, 0, 0, WORLD), MPI_ERR_BUFFER, "MPI_Buffer_attach"));
    MPI_Buffer_attach(scratch(1000), 1000);
    EXPECT(says(MPI_Buffer_attach(data, 10), MPI_ERR_BUFFER, "attached already"));
    EXPECT(says(MPI_Ibsend(data, 2000, MPI_BYTE, 0, 0, WORLD, &request), MPI_ERR_BUFFER,
                "needs 2000"));
    MPI_Buffer_detach(&attached, &room);
}

const struct test tests[] = {
    TEST(bad_arguments_are_named),      TEST(no_data_needs_no_datatype),
    TEST(bad_handles_are_not_followed), TEST(truncation_keeps_what_fits),
    TEST(buffered_send_needs_room),     {0},
};
