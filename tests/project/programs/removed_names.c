/* A program from old course notes: it uses the ten names that MPI-3 removed. */
// NOLINTBEGIN(clang-diagnostic-deprecated-declarations): the warnings are what is tested
#include <mpi.h>
#include <stdio.h>

static void print_bounds(const char *name, MPI_Datatype type)
{
    MPI_Aint lb, ub, extent;

    MPI_Type_lb(type, &lb);
    MPI_Type_ub(type, &ub);
    MPI_Type_extent(type, &extent);
    printf("%s: from %ld to %ld, extent %ld\n", name, (long)lb, (long)ub, (long)extent);
    MPI_Type_free(&type);
}

static void use_datatypes(void)
{
    int array[4] = {0}, lengths[] = {1, 2};
    MPI_Aint first, last, displacements[] = {8, 32};
    MPI_Datatype type, types[] = {MPI_INT, MPI_DOUBLE};

    MPI_Address(&array[0], &first);
    MPI_Address(&array[3], &last);
    printf("addresses: %ld apart\n", (long)(last - first));
    MPI_Type_hvector(3, 2, 20, MPI_INT, &type);
    print_bounds("hvector", type);
    MPI_Type_hindexed(2, lengths, displacements, MPI_INT, &type);
    print_bounds("hindexed", type);
    MPI_Type_struct(2, lengths, displacements, types, &type);
    print_bounds("struct", type);
}

static void on_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm, (void)code;
    puts("handler: called");
}

static void use_error_handlers(void)
{
    MPI_Errhandler created, found;

    MPI_Errhandler_create(on_error, &created);
    MPI_Errhandler_set(MPI_COMM_WORLD, created);
    MPI_Errhandler_get(MPI_COMM_WORLD, &found);
    printf("handler: %s\n", found == created ? "found" : "lost");
    MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_OTHER);
    MPI_Errhandler_free(&found);
    MPI_Errhandler_free(&created);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    use_datatypes();
    use_error_handlers();
    return MPI_Finalize();
}
// NOLINTEND(clang-diagnostic-deprecated-declarations)
