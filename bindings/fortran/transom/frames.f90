! Frames: sets of writes that become visible together.
!
! Fortran 2008 needs a procedure for each type and rank. Those at the end only give a pointer its
! type, and leave all else to `host_memory`, `begin_copy` and `end_copy`. The values are assigned
! through that pointer, so a section with gaps needs no temporary.
module transom_frames
    use, intrinsic :: iso_fortran_env, only: int32, real32, real64
    use transom_c_interface
    use transom_calls
    use transom_bridges
    use transom_arrays
    implicit none
    private
    public :: transom_frame

    type :: transom_frame
        type(c_ptr) :: handle = c_null_ptr
        type(bridge_state), pointer, private :: bridge => null()
    contains
        procedure :: begin, set_count, publish, drop

        !> Memory for an array's next contents, valid until the frame ends. What it holds now is
        !> unspecified. A Fortran pointer is for the host back end, and a `c_ptr` for any.
        generic :: write => write_address, &
            write_real32_1, write_real32_2, write_real32_3, write_real32_4, &
            write_real64_1, write_real64_2, write_real64_3, write_real64_4, &
            write_int32_1, write_int32_2, write_int32_3, write_int32_4

        !> Copies an array or a section from the host's memory, which may change as soon as this
        !> returns. Its last extent may be less than the array's, and becomes the count.
        !> From a `c_ptr` the copy is only enqueued: see `copy_address`.
        generic :: copy => copy_address, &
            copy_real32_1, copy_real32_2, copy_real32_3, copy_real32_4, &
            copy_real64_1, copy_real64_2, copy_real64_3, copy_real64_4, &
            copy_int32_1, copy_int32_2, copy_int32_3, copy_int32_4

        procedure, private :: write_address, copy_address
        procedure, private :: write_real32_1, write_real32_2, write_real32_3, write_real32_4
        procedure, private :: write_real64_1, write_real64_2, write_real64_3, write_real64_4
        procedure, private :: write_int32_1, write_int32_2, write_int32_3, write_int32_4
        procedure, private :: copy_real32_1, copy_real32_2, copy_real32_3, copy_real32_4
        procedure, private :: copy_real64_1, copy_real64_2, copy_real64_3, copy_real64_4
        procedure, private :: copy_int32_1, copy_int32_2, copy_int32_3, copy_int32_4
    end type

contains

    !> It waits while the stream has about 8 ms of work queued, while a viewer is paused, and under
    !> lockstep for the last frame's drawing. End it with `publish` or `drop`.
    subroutine begin(frame, bridge, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_bridge), intent(in) :: bridge
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        if (c_associated(frame%handle)) then
            call refuse("the frame is open already; publish or drop it first", stat, errmsg)
            return
        end if
        if (failed(transom_frame_begin(bridge%handle, c_null_ptr, frame%handle), stat, errmsg)) &
            return
        frame%bridge => bridge%state
        frame%bridge%open_frames = frame%bridge%open_frames + 1
    end subroutine

    !> How much of the last dimension is drawn: for positions(3, n), the number of points.
    subroutine set_count(frame, array, count, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        integer, intent(in) :: count
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        character(:), allocatable :: problem
        call check_whole(array, problem, count)
        call check_open(frame, problem)
        if (refused(problem, stat, errmsg)) return
        call check(transom_frame_set_count(frame%handle, array%handle, elements_in(array, count)), &
            stat, errmsg)
    end subroutine

    !> Makes the writes visible together, once the stream has done them, and never waits for the
    !> viewer. The frame ends even if this fails.
    subroutine publish(frame, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        character(:), allocatable :: problem
        integer(c_int64_t) :: number
        call check_open(frame, problem)
        if (refused(problem, stat, errmsg)) return
        number = 0
        if (.not. failed(transom_frame_publish(frame%handle, number), stat, errmsg)) &
            call note_published(frame%bridge, number)
        call frame%drop()
    end subroutine

    !> Ends the frame, if it is open. It is never shown.
    subroutine drop(frame)
        class(transom_frame), intent(inout) :: frame
        if (.not. c_associated(frame%handle)) return
        call transom_frame_destroy(frame%handle)
        frame%handle = c_null_ptr
        frame%bridge%open_frames = frame%bridge%open_frames - 1
        frame%bridge => null()
    end subroutine

    !> The compute device's address, for work that is enqueued on the bridge's stream.
    subroutine write_address(frame, array, address, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        type(c_ptr), intent(out) :: address
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        character(:), allocatable :: problem
        address = c_null_ptr
        call check_whole(array, problem)
        call check_open(frame, problem)
        if (refused(problem, stat, errmsg)) return
        if (failed(transom_frame_write(frame%handle, array%handle, address), stat, errmsg)) &
            address = c_null_ptr
    end subroutine

    !> Enqueues a copy from contiguous memory of the device or the host, which must stay as it is
    !> until the stream has made the copy. `count` is by default the whole last dimension.
    subroutine copy_address(frame, array, address, count, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        type(c_ptr), intent(in) :: address
        integer, optional, intent(in) :: count
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        character(:), allocatable :: problem
        call check_whole(array, problem, count)
        call check_open(frame, problem)
        if (refused(problem, stat, errmsg)) return
        call check(transom_frame_copy(frame%handle, array%handle, address, &
            elements_in(array, count)), stat, errmsg)
    end subroutine

    subroutine check_open(frame, problem)
        class(transom_frame), intent(in) :: frame
        character(:), allocatable, intent(inout) :: problem
        if (.not. c_associated(frame%handle)) problem = "the frame is not open; begin it first"
    end subroutine

    !> Where a Fortran pointer of that type and rank may point. It is null after a failure.
    type(c_ptr) function host_memory(frame, array, scalar, rank, stat, errmsg) result(address)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        integer(c_int32_t), intent(in) :: scalar
        integer, intent(in) :: rank
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        character(:), allocatable :: problem
        address = c_null_ptr
        call check_values(array, scalar, rank, problem)
        call check_open(frame, problem)
        if (refused(problem, stat, errmsg)) return
        if (frame%bridge%is_host) then
            call write_address(frame, array, address, stat, errmsg)
        else
            call refuse("the array is in a GPU's memory, which the host cannot write; " // &
                "give a c_ptr in place of the pointer, or copy to it", stat, errmsg)
        end if
    end function

    !> Where to put such values: into the array itself, or for a GPU into a staging buffer. It is
    !> null after a failure.
    type(c_ptr) function begin_copy(frame, array, scalar, extents, stat, errmsg) result(address)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        integer(c_int32_t), intent(in) :: scalar
        integer, intent(in) :: extents(:)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        character(:), allocatable :: problem
        address = c_null_ptr
        call check_values(array, scalar, size(extents), problem, extents)
        call check_open(frame, problem)
        if (refused(problem, stat, errmsg)) return
        if (frame%bridge%is_host) then
            call write_address(frame, array, address, stat, errmsg)
        else
            call stage(frame%bridge, merge(8, 4, scalar == transom_scalar_f64) * &
                product(int(extents, c_int64_t)), address, stat, errmsg)
        end if
    end function

    subroutine end_copy(frame, array, address, count, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        type(c_ptr), intent(in) :: address
        integer, intent(in) :: count
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        if (frame%bridge%is_host) then
            call set_count(frame, array, count, stat, errmsg)
        else
            call copy_address(frame, array, address, count, stat, errmsg)
        end if
    end subroutine

    subroutine write_real32_1(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real32), pointer, intent(out) :: values(:)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_f32, 1, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine write_real32_2(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real32), pointer, intent(out) :: values(:, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_f32, 2, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine write_real32_3(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real32), pointer, intent(out) :: values(:, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_f32, 3, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine write_real32_4(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real32), pointer, intent(out) :: values(:, :, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_f32, 4, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine write_real64_1(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real64), pointer, intent(out) :: values(:)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_f64, 1, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine write_real64_2(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real64), pointer, intent(out) :: values(:, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_f64, 2, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine write_real64_3(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real64), pointer, intent(out) :: values(:, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_f64, 3, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine write_real64_4(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real64), pointer, intent(out) :: values(:, :, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_f64, 4, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine write_int32_1(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        integer(int32), pointer, intent(out) :: values(:)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_i32, 1, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine write_int32_2(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        integer(int32), pointer, intent(out) :: values(:, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_i32, 2, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine write_int32_3(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        integer(int32), pointer, intent(out) :: values(:, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_i32, 3, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine write_int32_4(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        integer(int32), pointer, intent(out) :: values(:, :, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: address
        values => null()
        address = host_memory(frame, array, transom_scalar_i32, 4, stat, errmsg)
        if (c_associated(address)) call c_f_pointer(address, values, extents_of(array))
    end subroutine

    subroutine copy_real32_1(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real32), intent(in) :: values(:)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        real(real32), pointer, contiguous :: packed(:)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_f32, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 1), stat, errmsg)
    end subroutine

    subroutine copy_real32_2(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real32), intent(in) :: values(:, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        real(real32), pointer, contiguous :: packed(:, :)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_f32, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 2), stat, errmsg)
    end subroutine

    subroutine copy_real32_3(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real32), intent(in) :: values(:, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        real(real32), pointer, contiguous :: packed(:, :, :)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_f32, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 3), stat, errmsg)
    end subroutine

    subroutine copy_real32_4(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real32), intent(in) :: values(:, :, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        real(real32), pointer, contiguous :: packed(:, :, :, :)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_f32, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 4), stat, errmsg)
    end subroutine

    subroutine copy_real64_1(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real64), intent(in) :: values(:)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        real(real64), pointer, contiguous :: packed(:)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_f64, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 1), stat, errmsg)
    end subroutine

    subroutine copy_real64_2(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real64), intent(in) :: values(:, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        real(real64), pointer, contiguous :: packed(:, :)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_f64, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 2), stat, errmsg)
    end subroutine

    subroutine copy_real64_3(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real64), intent(in) :: values(:, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        real(real64), pointer, contiguous :: packed(:, :, :)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_f64, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 3), stat, errmsg)
    end subroutine

    subroutine copy_real64_4(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        real(real64), intent(in) :: values(:, :, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        real(real64), pointer, contiguous :: packed(:, :, :, :)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_f64, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 4), stat, errmsg)
    end subroutine

    subroutine copy_int32_1(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        integer(int32), intent(in) :: values(:)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        integer(int32), pointer, contiguous :: packed(:)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_i32, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 1), stat, errmsg)
    end subroutine

    subroutine copy_int32_2(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        integer(int32), intent(in) :: values(:, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        integer(int32), pointer, contiguous :: packed(:, :)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_i32, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 2), stat, errmsg)
    end subroutine

    subroutine copy_int32_3(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        integer(int32), intent(in) :: values(:, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        integer(int32), pointer, contiguous :: packed(:, :, :)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_i32, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 3), stat, errmsg)
    end subroutine

    subroutine copy_int32_4(frame, array, values, stat, errmsg)
        class(transom_frame), intent(inout) :: frame
        type(transom_array), intent(in) :: array
        integer(int32), intent(in) :: values(:, :, :, :)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        integer(int32), pointer, contiguous :: packed(:, :, :, :)
        type(c_ptr) :: address
        address = begin_copy(frame, array, transom_scalar_i32, shape(values), stat, errmsg)
        if (.not. c_associated(address)) return
        call c_f_pointer(address, packed, shape(values))
        packed = values
        call end_copy(frame, array, address, size(values, 4), stat, errmsg)
    end subroutine
end module
