/* Prints each error that call_functions() raises. The test writes that function. */
#include <mpi.h>
#include <stdio.h>

void call_functions(void);

static void print_error(MPI_Comm *comm, int *code, ...)
{
    char text[MPI_MAX_ERROR_STRING];
    int length, class;

    (void)comm;
    MPI_Error_class(*code, &class);
    MPI_Error_string(*code, text, &length);
    printf("%s %s\n", class == MPI_ERR_UNSUPPORTED_OPERATION ? "unsupported" : "other", text);
}

int main(int argc, char **argv)
{
    MPI_Errhandler handler;

    MPI_Init(&argc, &argv);
    MPI_Comm_create_errhandler(print_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
    call_functions();
    return MPI_Finalize();
}
