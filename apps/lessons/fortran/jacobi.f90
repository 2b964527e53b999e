! Jacobi's method for Laplace's equation on the unit square, with u = x * y on the edges. That
! function solves the equation inside too, so the answer can be checked.
!
! Fortran stores an array column by column. Each rank therefore takes a strip of whole columns,
! and what it trades with a neighbour is one contiguous piece of memory.
!
!     mpifort jacobi.f90 -o jacobi && mpiexec -n 4 ./jacobi
program jacobi
  use mpi
  implicit none
  integer, parameter :: n = 30  ! inner points each way
  double precision, parameter :: h = 1d0 / (n + 1), tolerance = 1d-9
  double precision, allocatable :: u(:, :), next(:, :), exact(:, :)
  double precision :: change, error, worst
  integer :: line, rank, ranks, left, right, first, last, sweeps, i, j, ierror

  call MPI_Init(ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [min(ranks, n)], [.false.], .true., line, ierror)
  if (line == MPI_COMM_NULL) then  ! more ranks than columns
    call MPI_Finalize(ierror)
    stop
  end if
  call MPI_Comm_size(line, ranks, ierror)
  call MPI_Comm_rank(line, rank, ierror)
  call MPI_Cart_shift(line, 0, 1, left, right, ierror)

  ! Columns first - 1 and last + 1 are guards: the edge of the square, or a neighbour's column.
  first = rank * n / ranks + 1
  last = (rank + 1) * n / ranks
  allocate(exact(0:n + 1, first - 1:last + 1))
  do concurrent (i = 0:n + 1, j = first - 1:last + 1)
    exact(i, j) = (i * h) * (j * h)
  end do
  u = exact
  u(1:n, max(first - 1, 1):min(last + 1, n)) = 0

  do sweeps = 1, 100000
    next = (u(0:n - 1, first:last) + u(2:n + 1, first:last) &
            + u(1:n, first - 1:last - 1) + u(1:n, first + 1:last + 1)) / 4
    change = maxval(abs(next - u(1:n, first:last)))
    u(1:n, first:last) = next

    ! At the ends a neighbour is MPI_PROC_NULL, and the guard keeps its edge values.
    call MPI_Sendrecv(u(1, last), n, MPI_DOUBLE_PRECISION, right, 0, &
                      u(1, first - 1), n, MPI_DOUBLE_PRECISION, left, 0, &
                      line, MPI_STATUS_IGNORE, ierror)
    call MPI_Sendrecv(u(1, first), n, MPI_DOUBLE_PRECISION, left, 1, &
                      u(1, last + 1), n, MPI_DOUBLE_PRECISION, right, 1, &
                      line, MPI_STATUS_IGNORE, ierror)

    ! All ranks must stop after the same sweep, so all need the largest change.
    call MPI_Allreduce(MPI_IN_PLACE, change, 1, MPI_DOUBLE_PRECISION, MPI_MAX, line, ierror)
    if (change < tolerance) exit
  end do

  error = maxval(abs(u - exact))
  call MPI_Reduce(error, worst, 1, MPI_DOUBLE_PRECISION, MPI_MAX, 0, line, ierror)
  if (rank == 0) print '(a, i0, a, es9.3)', 'after ', sweeps, ' sweeps the largest error is ', worst
  call MPI_Comm_free(line, ierror)
  call MPI_Finalize(ierror)
end program jacobi
