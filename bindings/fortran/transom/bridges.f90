! A bridge, and the host memory that its stream has yet to copy from.
!
! A GPU copies in its stream's order, after the call has returned. By then a Fortran argument may
! have changed, or have been a temporary of the compiler's. So a frame packs the values into a
! staging buffer, which is reused or freed once a frame that was published after the copy has
! finished. All frames are on the bridge's one stream, so any such frame will do.
module transom_bridges
    use transom_c_interface
    use transom_calls
    implicit none
    private
    public :: transom_bridge, bridge_state, stage, note_published

    integer(c_int64_t), parameter :: unpublished = huge(0_c_int64_t)

    type :: staging_buffer
        integer(c_int64_t), allocatable :: words(:)
        !> The first that was published after the copy was enqueued.
        integer(c_int64_t) :: frame = unpublished
        type(staging_buffer), pointer :: next => null()
    end type

    !> What a bridge shares with its copies and its frames.
    type :: bridge_state
        type(c_ptr) :: handle = c_null_ptr
        logical :: is_host = .true.
        integer :: open_frames = 0
        type(staging_buffer), pointer :: buffers => null()
    end type

    !> Pairs one compute device with one Vulkan device. Use it, and its frames, from one thread at a
    !> time.
    type :: transom_bridge
        type(c_ptr) :: handle = c_null_ptr
        !> For this library's other modules.
        type(bridge_state), pointer :: state => null()
    contains
        procedure :: create, wants_frame, destroy
    end type

contains

    !> `backend` is "host", which is the default, "cuda" or "hip". `stream` is a borrowed stream of
    !> that vendor, by default the legacy default stream. `pacing` is "latest" or "lockstep". With
    !> `optional`, a bridge that cannot have Vulkan logs one line, and goes on with viewing off.
    subroutine create(bridge, backend, stream, pacing, optional, stat, errmsg)
        class(transom_bridge), intent(inout) :: bridge
        character(*), optional, intent(in) :: backend, pacing
        integer(c_intptr_t), optional, intent(in) :: stream
        logical, optional, intent(in) :: optional
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_bridge_options) :: options
        character(:), allocatable :: problem
        options%struct_size = c_sizeof(options)
        if (present(stream)) then
            options%stream%handle = transfer(stream, c_null_ptr)
            if (.not. present(backend)) &
                problem = 'a stream needs its vendor; give backend="cuda" or "hip"'
        end if
        if (present(optional)) options%optional = flag(optional)
        call choose("backend", backend, backend_names, options%stream%backend, problem)
        call choose("pacing", pacing, pacing_names, options%pacing, problem)
        if (c_associated(bridge%handle)) problem = "the bridge exists already; destroy it first"
        if (refused(problem, stat, errmsg)) return
        if (failed(transom_bridge_create(options, bridge%handle), stat, errmsg)) return
        allocate (bridge%state)
        bridge%state%handle = bridge%handle
        bridge%state%is_host = options%stream%backend == transom_backend_host
    end subroutine

    !> Whether a viewer has use for a new frame. It waits as beginning a frame does. Publish the
    !> final state regardless.
    logical function wants_frame(bridge, stat, errmsg)
        class(transom_bridge), intent(in) :: bridge
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        integer(c_int32_t) :: wanted
        wanted = 0
        call check(transom_bridge_wants_frame(bridge%handle, c_null_ptr, wanted), stat, errmsg)
        wants_frame = wanted /= 0
    end function

    !> Waits for enqueued work, frees every array's memory, and ends every viewer.
    subroutine destroy(bridge, stat, errmsg)
        class(transom_bridge), intent(inout) :: bridge
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(staging_buffer), pointer :: buffer
        if (present(stat)) stat = transom_ok
        if (.not. associated(bridge%state)) return
        if (bridge%state%open_frames > 0) then
            call refuse("the bridge has an open frame; publish or drop it first", stat, errmsg)
            return
        end if
        ! After a failure the stream may still read the buffers, so they stay.
        if (.not. failed(transom_bridge_close(bridge%handle), stat, errmsg)) then
            do while (associated(bridge%state%buffers))
                buffer => bridge%state%buffers
                bridge%state%buffers => buffer%next
                deallocate (buffer)
            end do
        end if
        call transom_bridge_destroy(bridge%handle)
        bridge%handle = c_null_ptr
        deallocate (bridge%state)
    end subroutine

    !> Host memory for a copy that is enqueued before the next call. It is null after a failure.
    subroutine stage(state, bytes, address, stat, errmsg)
        type(bridge_state), intent(inout) :: state
        integer(c_int64_t), intent(in) :: bytes
        type(c_ptr), intent(out) :: address
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(staging_buffer), pointer :: buffer
        type(c_stats) :: stats
        integer(c_int64_t) :: words
        integer :: status
        address = c_null_ptr
        stats%struct_size = c_sizeof(stats)
        if (failed(transom_bridge_get_stats(state%handle, stats), stat, errmsg)) return
        words = bytes / 8 + 1
        buffer => take_finished(state, stats%last_frame_finished, words)
        if (.not. associated(buffer)) then
            allocate (buffer)
            allocate (buffer%words(words), stat=status)
            if (status /= 0) then
                deallocate (buffer)
                call refuse("the host has no memory to stage a copy; copy from the device's", &
                    stat, errmsg, transom_out_of_host_memory)
                return
            end if
        end if
        buffer%frame = unpublished
        buffer%next => state%buffers
        state%buffers => buffer
        address = c_loc(buffer%words)
    end subroutine

    !> Takes a finished buffer of that size off the list. If there is none, it frees the finished
    !> ones, so that sizes which keep changing do not pile up.
    function take_finished(state, finished, words) result(found)
        type(bridge_state), intent(inout) :: state
        integer(c_int64_t), intent(in) :: finished, words
        type(staging_buffer), pointer :: found, buffer, rest
        found => state%buffers
        do while (associated(found))
            if (found%frame <= finished .and. size(found%words, kind=c_int64_t) == words) exit
            found => found%next
        end do
        rest => state%buffers
        state%buffers => null()
        do while (associated(rest))
            buffer => rest
            rest => buffer%next
            if (associated(buffer, found)) cycle
            if (buffer%frame <= finished .and. .not. associated(found)) then
                deallocate (buffer)
            else
                buffer%next => state%buffers
                state%buffers => buffer
            end if
        end do
    end function

    subroutine note_published(state, frame)
        type(bridge_state), intent(inout) :: state
        integer(c_int64_t), intent(in) :: frame
        type(staging_buffer), pointer :: buffer
        buffer => state%buffers
        do while (associated(buffer))
            buffer%frame = min(buffer%frame, frame)
            buffer => buffer%next
        end do
    end subroutine
end module
