! One check of each way in which an argument is converted. It is built twice: with the module, and
! with mpif.h in free form.
module checks
#ifdef USE_MODULE
  use mpi
  implicit none
#else
  implicit none
  include 'mpif.h'
#endif
  integer, parameter :: address = MPI_ADDRESS_KIND
  integer :: rank, ranks, ierror, heard_on, heard
  integer(address) :: deleted = 0
contains
  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print *, 'failed: ', what
    call MPI_Abort(MPI_COMM_WORLD, 1, ierror)
  end subroutine

  subroutine requests_count_from_one()
    integer :: requests(3), statuses(MPI_STATUS_SIZE, 3), indices(3), which, count
    integer, asynchronous :: got
    requests = MPI_REQUEST_NULL
    call MPI_Irecv(got, 1, MPI_INTEGER, 0, 5, MPI_COMM_SELF, requests(3), ierror)
    call MPI_Send(9, 1, MPI_INTEGER, 0, 5, MPI_COMM_SELF, ierror)
    call MPI_Waitany(3, requests, which, statuses(:, 1), ierror)
    call expect(which == 3 .and. got == 9 .and. all(requests == MPI_REQUEST_NULL), 'waitany')
    call MPI_Waitany(3, requests, which, MPI_STATUS_IGNORE, ierror)
    call expect(which == MPI_UNDEFINED, 'waitany of none')

    call MPI_Recv_init(got, 1, MPI_INTEGER, 0, 6, MPI_COMM_SELF, requests(2), ierror)
    call MPI_Start(requests(2), ierror)
    call MPI_Send(8, 1, MPI_INTEGER, 0, 6, MPI_COMM_SELF, ierror)
    call MPI_Waitsome(3, requests, count, indices, statuses, ierror)
    call expect(count == 1 .and. indices(1) == 2 .and. statuses(MPI_TAG, 1) == 6, 'waitsome')
    call MPI_Request_free(requests(2), ierror)
    call MPI_Waitall(3, requests, MPI_STATUSES_IGNORE, ierror)
    call expect(all(MPI_STATUSES_IGNORE == 0) .and. all(MPI_STATUS_IGNORE == 0), 'ignored')
  end subroutine

  subroutine strings_are_padded()
    character(MPI_MAX_OBJECT_NAME) :: name
    character(4) :: short
    integer :: info, length
    logical :: found
    call MPI_Comm_set_name(MPI_COMM_SELF, 'me   ', ierror)
    name = repeat('#', len(name))
    call MPI_Comm_get_name(MPI_COMM_SELF, name, length, ierror)
    call expect(name == 'me' .and. length == 2, 'name')
    call MPI_Info_create(info, ierror)
    call MPI_Info_set(info, '  colour ', ' dark red ', ierror)
    length = len(short)
    call MPI_Info_get_string(info, 'colour', length, short, found, ierror)
    call expect(found .and. short == 'dark' .and. length == 8, 'info value')
    call MPI_Info_get(info, 'shape', len(short), short, found, ierror)
    call expect(.not. found .and. short == 'dark', 'missing info value')
    call MPI_Info_free(info, ierror)
    call expect(info == MPI_INFO_NULL, 'freed info')
  end subroutine

  subroutine special_addresses()
    integer, volatile :: value
    integer :: placed, ring, in, out, sent(ranks), got(ranks), ones(ranks), types(ranks), i
    integer :: integers(2)
    integer(address) :: place(1)
    logical :: weighted
    value = rank
    call MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, ierror)
    call expect(value == ranks * (ranks - 1) / 2, 'in place')
    value = rank + 10
    call MPI_Get_address(value, place(1), ierror)
    call expect(MPI_Aint_diff(MPI_Aint_add(place(1), 4_address), place(1)) == 4, 'addresses')
    call MPI_Type_create_struct(1, [1], place, [MPI_INTEGER], placed, ierror)
    call MPI_Type_commit(placed, ierror)
    call MPI_Bcast(MPI_BOTTOM, 1, placed, 0, MPI_COMM_WORLD, ierror)
    call expect(value == 10, 'bottom')
    call MPI_Type_get_contents(placed, 2, 1, 1, integers, place, types, ierror)
    call expect(types(1) == MPI_INTEGER, 'contents')
    call MPI_Type_free(placed, ierror)

    call MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, [modulo(rank - 1, ranks)], &
      MPI_UNWEIGHTED, 1, [modulo(rank + 1, ranks)], MPI_UNWEIGHTED, MPI_INFO_NULL, .false., ring, &
      ierror)
    call MPI_Dist_graph_neighbors_count(ring, in, out, weighted, ierror)
    call expect(.not. weighted, 'unweighted')
    sent = rank
    ones = 1
    types = MPI_INTEGER
    call MPI_Neighbor_alltoallw(sent, ones, [0_address], types, got, ones, [0_address], types, &
      ring, ierror)
    call expect(got(1) == modulo(rank - 1, ranks), 'neighbour datatypes')
    call MPI_Alltoallw(sent, ones, [(4 * i, i = 0, ranks - 1)], types, got, ones, &
      [(4 * i, i = 0, ranks - 1)], types, ring, ierror)
    call expect(all(got == [(i, i = 0, ranks - 1)]), 'datatype arrays')
    call MPI_Comm_free(ring, ierror)
  end subroutine

  subroutine append_digits(in, inout, count, datatype)
    integer :: count, datatype, in(count), inout(count)
    call expect(datatype == heard_on, 'datatype of an operation')
    inout = 10 * in + inout
  end subroutine

  subroutine listen(comm, code)
    integer :: comm, code
    heard_on = comm
    heard = code
  end subroutine

  subroutine copy_plus_state(comm, key, state, value, copy, wanted, error)
    integer :: comm, key, error
    integer(address) :: state, value, copy
    logical :: wanted
    copy = value + state
    wanted = comm == heard_on .and. key /= MPI_KEYVAL_INVALID
    error = MPI_SUCCESS
  end subroutine

  subroutine note_deletion(comm, key, value, state, error)
    integer :: comm, key, error
    integer(address) :: value, state
    deleted = value
    error = MPI_SUCCESS
  end subroutine

  subroutine query(state, status, error)
    integer(address) :: state
    integer :: status(MPI_STATUS_SIZE), error
    status(MPI_TAG) = int(state)
    call MPI_Status_set_elements(status, MPI_INTEGER, 3, error)
  end subroutine

  subroutine release(state, error)
    integer(address) :: state
    integer :: error
    state = -state
    error = MPI_SUCCESS
  end subroutine

  subroutine cancel(state, complete, error)
    integer(address) :: state
    logical :: complete
    integer :: error
    if (.not. complete) state = state + 1
    error = MPI_SUCCESS
  end subroutine

  subroutine callbacks()
    integer :: op, digits, handler, comm, copy, key, request, status(MPI_STATUS_SIZE), count
    integer(address), volatile :: state
    logical :: found
    call MPI_Type_contiguous(1, MPI_INTEGER, heard_on, ierror)
    call MPI_Type_commit(heard_on, ierror)
    call MPI_Op_create(append_digits, .false., op, ierror)
    digits = 2
    call MPI_Reduce_local(1, digits, 1, heard_on, op, ierror)
    call expect(digits == 12, 'operation')
    call MPI_Op_free(op, ierror)

    call MPI_Comm_dup(MPI_COMM_WORLD, comm, ierror)
    call MPI_Comm_create_errhandler(listen, handler, ierror)
    call MPI_Comm_set_errhandler(comm, handler, ierror)
    call MPI_Errhandler_free(handler, ierror)
    call MPI_Send(0, 1, MPI_INTEGER, ranks, 0, comm, ierror)
    call expect(ierror == MPI_ERR_RANK .and. heard == ierror .and. heard_on == comm, 'handler')

    call MPI_Comm_create_keyval(copy_plus_state, note_deletion, key, 5_address, ierror)
    call MPI_Comm_set_attr(comm, key, 2_address**40, ierror)
    call MPI_Comm_dup(comm, copy, ierror)
    call MPI_Comm_get_attr(copy, key, state, found, ierror)
    call MPI_Comm_free(copy, ierror)
    call expect(found .and. state == 2_address**40 + 5 .and. deleted == state, 'attribute')

    state = 76
    call MPI_Grequest_start(query, release, cancel, state, request, ierror)
    call MPI_Cancel(request, ierror)
    call MPI_Grequest_complete(request, ierror)
    call MPI_Wait(request, status, ierror)
    call MPI_Get_count(status, MPI_INTEGER, count, ierror)
    call expect(status(MPI_TAG) == 77 .and. count == 3 .and. state == -77, 'generalised request')
  end subroutine

  subroutine files()
    integer :: file, got(ranks), etype, filetype, i
    integer(MPI_OFFSET_KIND) :: offset
    character(MPI_MAX_DATAREP_STRING) :: representation
    call MPI_File_open(MPI_COMM_WORLD, 'ranks.bin   ', MPI_MODE_CREATE + MPI_MODE_RDWR, &
      MPI_INFO_NULL, file, ierror)
    offset = 0
    call MPI_File_set_view(file, offset, MPI_INTEGER, MPI_INTEGER, 'external32', MPI_INFO_NULL, &
      ierror)
    call MPI_File_write_at_all(file, offset + rank, rank, 1, MPI_INTEGER, MPI_STATUS_IGNORE, ierror)
    call MPI_File_sync(file, ierror)
    call MPI_Barrier(MPI_COMM_WORLD, ierror)
    call MPI_File_read(file, got, ranks, MPI_INTEGER, MPI_STATUS_IGNORE, ierror)
    call MPI_File_get_view(file, offset, etype, filetype, representation, ierror)
    call expect(all(got == [(i, i = 0, ranks - 1)]) .and. representation == 'external32', 'file')
    call MPI_File_close(file, ierror)
    call expect(file == MPI_FILE_NULL, 'closed file')
  end subroutine

  subroutine file_pointers_and_errors()
    integer(MPI_OFFSET_KIND), parameter :: far = 5000000000_MPI_OFFSET_KIND
    integer(MPI_OFFSET_KIND) :: offset
    integer :: file, request, status(MPI_STATUS_SIZE), count, code, class
    integer, asynchronous :: got
    logical :: atomic
    call MPI_File_open(MPI_COMM_WORLD, 'absent', MPI_MODE_RDONLY, MPI_INFO_NULL, file, code)
    call MPI_Error_class(code, class, ierror)
    call expect(class == MPI_ERR_NO_SUCH_FILE .and. file == MPI_FILE_NULL, 'missing file')

    call MPI_File_open(MPI_COMM_WORLD, 'sparse', &
      MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, file, ierror)
    call MPI_File_set_atomicity(file, .true., ierror)
    call MPI_File_get_atomicity(file, atomic, ierror)
    call MPI_File_seek_shared(file, far, MPI_SEEK_SET, ierror)
    call MPI_File_write_ordered_begin(file, rank, 1, MPI_INTEGER, ierror)
    call MPI_File_write_ordered_end(file, rank, status, ierror)
    call MPI_Barrier(MPI_COMM_WORLD, ierror)
    call MPI_File_get_size(file, offset, ierror)
    call expect(atomic .and. offset == far + 4 * ranks, 'large file')
    call MPI_File_iread_at(file, offset - 4, got, 1, MPI_INTEGER, request, ierror)
    call MPI_Wait(request, status, ierror)
    call MPI_Get_count(status, MPI_INTEGER, count, ierror)
    call expect(got == ranks - 1 .and. count == 1, 'non-blocking read')
    call MPI_File_close(file, ierror)
  end subroutine
end module

program conversions
  use checks
  implicit none
  integer :: provided
  call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, ierror)
  call requests_count_from_one()
  call strings_are_padded()
  call special_addresses()
  call callbacks()
  call files()
  call file_pointers_and_errors()
  call MPI_Finalize(ierror)
  if (rank == 0) print '(a)', 'all good'
end program
