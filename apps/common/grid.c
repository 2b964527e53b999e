/* Who holds which cells, and moving them to and from the root; see grid.h. */
#include "grid.h"

#include "app.h"

/* Above the halo exchange's tags. */
enum { TAG_SCATTER = 10, TAG_GATHER };

struct shape grid_arrange_ranks(int dims)
{
    struct shape ranks = shape_cube(dims, 0);

    MPI_Dims_create(app.size, dims, ranks.size + first_axis(ranks));
    return ranks;
}

static int inner_cells(struct shape shape, int axis)
{
    return shape.size[axis] > 2 ? shape.size[axis] - 2 : 0;
}

static struct grid create_on(MPI_Comm comm, struct shape ranks, struct shape global)
{
    struct grid grid = {.ranks = ranks, .global = global, .local = global};
    const int periodic[AXES] = {false, false, false};
    int first = first_axis(global);

    MPI_Cart_create(comm, global.dims, ranks.size + first, periodic, false, &grid.comm);
    MPI_Comm_set_name(grid.comm, "grid");
    MPI_Comm_rank(grid.comm, &grid.rank);
    MPI_Comm_size(grid.comm, &grid.size);
    MPI_Cart_coords(grid.comm, grid.rank, global.dims, grid.coordinates + first);

    struct box held = grid_held(&grid, grid.rank);
    for (int axis = 0; axis < AXES; axis++) {
        int *neighbour = grid.neighbour[axis];

        grid.origin[axis] = held.start[axis];
        grid.local.size[axis] = held.end[axis] - held.start[axis];
        neighbour[LOW] = neighbour[HIGH] = MPI_PROC_NULL;
        if (axis >= first)
            MPI_Cart_shift(grid.comm, axis - first, 1, &neighbour[LOW], &neighbour[HIGH]);
    }
    return grid;
}

struct grid grid_create(struct shape global)
{
    struct shape ranks = grid_arrange_ranks(global.dims);

    for (int axis = first_axis(global); axis < AXES; axis++)
        if (ranks.size[axis] > inner_cells(global, axis))
            ranks.size[axis] = inner_cells(global, axis);
    if (shape_cells(ranks) == 0) /* all boundary: nothing to share */
        ranks = shape_cube(global.dims, 1);
    app_keep_ranks((int)shape_cells(ranks));
    return create_on(app.comm, ranks, global);
}

struct grid grid_create_serial(struct shape global)
{
    return create_on(MPI_COMM_SELF, shape_cube(global.dims, 1), global);
}

void grid_free(struct grid *grid)
{
    MPI_Comm_free(&grid->comm);
}

struct box grid_inner(const struct grid *grid)
{
    struct box box = {.start = {0, 0, 0}, .end = {1, 1, 1}};

    for (int axis = first_axis(grid->local); axis < AXES; axis++) {
        box.start[axis] = 1;
        box.end[axis] = 1 + inner_cells(grid->local, axis);
    }
    return box;
}

/* A rank's block of inner cells, widened by `halo` towards its neighbours, and out to the edge of
 * the field where it has none. */
static struct box block_of(const struct grid *grid, int rank, int halo)
{
    int coordinates[AXES] = {0};
    struct box box;

    MPI_Cart_coords(grid->comm, rank, grid->global.dims, coordinates + first_axis(grid->global));
    for (int axis = 0; axis < AXES; axis++) {
        int cells = inner_cells(grid->global, axis), parts = grid->ranks.size[axis];
        int place = coordinates[axis];

        box.start[axis] = place == 0 ? 0 : 1 + share_start(cells, parts, place) - halo;
        box.end[axis] = place == parts - 1 ? grid->global.size[axis]
                                           : 1 + share_start(cells, parts, place + 1) + halo;
    }
    return box;
}

struct box grid_held(const struct grid *grid, int rank)
{
    return block_of(grid, rank, 1);
}

struct box grid_owned(const struct grid *grid, int rank)
{
    return block_of(grid, rank, 0);
}

MPI_Datatype box_type(struct shape array, struct box box, int order, MPI_Datatype element)
{
    int size[AXES];
    MPI_Datatype type;

    for (int axis = 0; axis < AXES; axis++)
        size[axis] = box.end[axis] - box.start[axis];
    MPI_Type_create_subarray(AXES, array.size, size, box.start, order, element, &type);
    MPI_Type_commit(&type);
    return type;
}

MPI_Datatype grid_owned_type(const struct grid *grid)
{
    struct box box = grid_owned(grid, grid->rank);

    for (int axis = 0; axis < AXES; axis++) {
        box.start[axis] -= grid->origin[axis];
        box.end[axis] -= grid->origin[axis];
    }
    return box_type(grid->local, box, MPI_ORDER_C, MPI_DOUBLE);
}

/* MPI_Scatterv and MPI_Gatherv use one type for all the blocks, but blocks differ in shape when
 * the ranks do not divide the field. So the root talks to each rank in turn, itself included. */
struct field grid_scatter(const struct grid *grid, const struct field *whole)
{
    struct field part = field_create(grid->local);
    MPI_Datatype mine = box_type(part.shape, box_of_all(part.shape), MPI_ORDER_C, MPI_DOUBLE);
    MPI_Request request;

    MPI_Irecv(part.cells, 1, mine, ROOT, TAG_SCATTER, grid->comm, &request);
    for (int rank = 0; grid->rank == ROOT && rank < grid->size; rank++) {
        MPI_Datatype block = box_type(grid->global, grid_held(grid, rank), MPI_ORDER_C, MPI_DOUBLE);

        MPI_Send(whole->cells, 1, block, rank, TAG_SCATTER, grid->comm);
        MPI_Type_free(&block);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&mine);
    return part;
}

struct field grid_gather(const struct grid *grid, const struct field *part)
{
    struct field whole = {.shape = grid->global};
    MPI_Datatype mine = grid_owned_type(grid);
    MPI_Request request;

    if (grid->rank == ROOT)
        whole = field_create(grid->global);
    MPI_Isend(part->cells, 1, mine, ROOT, TAG_GATHER, grid->comm, &request);
    for (int rank = 0; grid->rank == ROOT && rank < grid->size; rank++) {
        MPI_Datatype block = box_type(whole.shape, grid_owned(grid, rank), MPI_ORDER_C, MPI_DOUBLE);

        MPI_Recv(whole.cells, 1, block, rank, TAG_GATHER, grid->comm, MPI_STATUS_IGNORE);
        MPI_Type_free(&block);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Type_free(&mine);
    return whole;
}
