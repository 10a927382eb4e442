! Arrays and frames, on the back end that the first argument names.
program frames_test
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
    use checks
    implicit none
    integer, parameter :: greys(3, 2) = reshape([40, 80, 120, 160, 200, 240], [3, 2])
    character(8) :: backend
    type(transom_bridge) :: bridge
    type(transom_frame) :: frame

    call get_command_argument(1, backend)
    call bridge%create(backend)
    call sections_are_copied()
    call every_type_and_rank_keeps_its_order()
    call a_count_is_along_the_last_dimension()
    call mistakes_are_named()
    call bridge%destroy()
    call bridge%destroy()

contains

    subroutine sections_are_copied()
        type(transom_viewer) :: viewer
        type(transom_array) :: field
        real(real64) :: halos(0:4, 0:3), state(2, 3, 2)
        real(real64), target :: kept(3, 2)
        integer :: step
        call open_viewer(viewer, bridge)
        call field%create(bridge, "field", [3, 2], 0.0_real64)
        call viewer%image(field, colormap="grey", range=[0d0, 255d0])

        halos = 255
        halos(1:3, 1:2) = greys
        call show(field, halos(1:3, 1:2))
        call expect(shows(viewer, greys), "the interior of an array with halos")
        call show(field, halos(3:1:-1, 1:2))
        call expect(shows(viewer, greys(3:1:-1, :)), "a section that runs backwards")
        state(1, :, :) = 0
        state(2, :, :) = greys + 5
        call show(field, state(2, :, :))
        call expect(shows(viewer, greys + 5), "one variable of several")
        do step = 1, 30
            call show(field, halos(1:3, 1:2) - step)
        end do
        call expect(shows(viewer, greys - 30), "the last of many temporaries")

        call frame%begin(bridge)
        call frame%copy(field, halos(1:3, 1:2))
        halos = 0
        call frame%publish()
        call expect(shows(viewer, greys), "values that changed after the copy")
        call frame%begin(bridge)
        call frame%copy(field, halos(1:3, 1:2))
        call frame%drop()
        call expect(shows(viewer, greys), "the frame before a dropped one")

        kept = 250 - greys
        call frame%begin(bridge)
        call frame%copy(field, c_loc(kept))
        call frame%publish()
        call expect(shows(viewer, 250 - greys), "a copy from an address")
        call viewer%destroy()
        call field%destroy()
    end subroutine

    subroutine show(field, values)
        type(transom_array), intent(in) :: field
        real(real64), intent(in) :: values(:, :)
        call frame%begin(bridge)
        call frame%copy(field, values)
        call frame%publish()
    end subroutine

    !> Copies a section of each type and rank, and reads its memory back.
    subroutine every_type_and_rank_keeps_its_order()
        integer, parameter :: extents(4) = [2, 3, 4, 5]
        type(transom_array) :: f(4), d(4), n(4)
        real(real32) :: floats(0:2, 3, 4, 5)
        real(real64) :: doubles(0:2, 3, 4, 5)
        integer(int32) :: ints(0:2, 3, 4, 5), i, rank
        ints = reshape([(i, i=1, size(ints))], shape(ints))
        floats = real(ints, real32)
        doubles = ints
        do rank = 1, 4
            call f(rank)%create(bridge, "f", extents(:rank), 0.0_real32)
            call d(rank)%create(bridge, "d", extents(:rank), 0.0_real64)
            call n(rank)%create(bridge, "n", extents(:rank), 0_int32)
        end do
        call frame%begin(bridge)
        call frame%copy(f(1), floats(1:, 1, 1, 1))
        call frame%copy(f(2), floats(1:, :, 1, 1))
        call frame%copy(f(3), floats(1:, :, :, 1))
        call frame%copy(f(4), floats(1:, :, :, :))
        call frame%copy(d(1), doubles(1:, 1, 1, 1))
        call frame%copy(d(2), doubles(1:, :, 1, 1))
        call frame%copy(d(3), doubles(1:, :, :, 1))
        call frame%copy(d(4), doubles(1:, :, :, :))
        call frame%copy(n(1), ints(1:, 1, 1, 1))
        call frame%copy(n(2), ints(1:, :, 1, 1))
        call frame%copy(n(3), ints(1:, :, :, 1))
        call frame%copy(n(4), ints(1:, :, :, :))
        if (backend == "host") call pointers_see(f, d, n, ints(1:, :, :, :))
        call frame%publish()
        do rank = 1, 4
            call f(rank)%destroy()
            call d(rank)%destroy()
            call n(rank)%destroy()
        end do
    end subroutine

    !> A frame gives the same memory each time that it is asked for an array's.
    subroutine pointers_see(f, d, n, values)
        type(transom_array), intent(in) :: f(4), d(4), n(4)
        integer(int32), intent(in) :: values(:, :, :, :)
        real(real32), pointer :: f1(:), f2(:, :), f3(:, :, :), f4(:, :, :, :)
        real(real64), pointer :: d1(:), d2(:, :), d3(:, :, :), d4(:, :, :, :)
        integer(int32), pointer :: n1(:), n2(:, :), n3(:, :, :), n4(:, :, :, :)
        type(c_ptr) :: address
        call frame%write(f(1), f1)
        call frame%write(f(2), f2)
        call frame%write(f(3), f3)
        call frame%write(f(4), f4)
        call frame%write(d(1), d1)
        call frame%write(d(2), d2)
        call frame%write(d(3), d3)
        call frame%write(d(4), d4)
        call frame%write(n(1), n1)
        call frame%write(n(2), n2)
        call frame%write(n(3), n3)
        call frame%write(n(4), n4)
        call expect(all(nint(f1) == n1) .and. all(nint(d1) == n1) .and. &
            all(n1 == values(:, 1, 1, 1)), "rank 1")
        call expect(all(nint(f2) == n2) .and. all(nint(d2) == n2) .and. &
            all(n2 == values(:, :, 1, 1)), "rank 2")
        call expect(all(nint(f3) == n3) .and. all(nint(d3) == n3) .and. &
            all(n3 == values(:, :, :, 1)), "rank 3")
        call expect(all(nint(f4) == n4) .and. all(nint(d4) == n4) .and. all(n4 == values), "rank 4")
        call frame%write(n(4), address)
        call expect(c_associated(address, c_loc(n4)), "the address of a pointer's memory")
    end subroutine

    subroutine a_count_is_along_the_last_dimension()
        real(real32), parameter :: places(3, 3) = reshape([-1, 0, 0, 0, 0, 0, 1, 0, 0], [3, 3])
        type(transom_viewer) :: viewer
        type(transom_array) :: cloud
        integer :: n
        call open_viewer(viewer, bridge)
        call cloud%create(bridge, "cloud", [3, 5], 0.0_real32)
        call viewer%points(cloud, pixels=6d0, style="flat")
        call viewer%set_camera(position=[0d0, 0d0, 5d0], target=[0d0, 0d0, 0d0], up=[0d0, 1d0, 0d0])
        do n = 0, 3
            call frame%begin(bridge)
            call frame%copy(cloud, places(:, :n))
            call frame%publish()
            call expect(dots(viewer) == n, "a point for each that was copied")
        end do
        call frame%begin(bridge)
        call frame%set_count(cloud, 2)
        call frame%publish()
        call expect(dots(viewer) == 2, "a point for each that counts")
        call viewer%destroy()
        call cloud%destroy()
    end subroutine

    integer function dots(viewer)
        type(transom_viewer), intent(in) :: viewer
        logical :: columns(96)
        columns = any(drawn(viewer), 2)
        dots = count(columns(2:) .and. .not. columns(:95))
    end function

    subroutine mistakes_are_named()
        type(transom_bridge) :: other
        type(transom_array) :: field, view, none
        real(real64) :: halos(0:4, 0:3)
        real(real64), pointer :: values(:, :)
        real(real32), pointer :: floats(:, :)
        halos = 0
        call other%create("opencl", stat=stat, errmsg=errmsg)
        call expect_error('backend is "opencl"; give one of: host, cuda, hip')
        call other%create(stream=0_c_intptr_t, stat=stat, errmsg=errmsg)
        call expect_error("needs its vendor")
        call bridge%create(stat=stat, errmsg=errmsg)
        call expect_error("exists already", transom_invalid_argument)
        call frame%begin(other, stat, errmsg)
        call expect_error("bridge")
        call field%create(bridge, "field", [3, 2], 0_int64, stat, errmsg)
        call expect_error("give a real32, real64 or int32")
        call field%create(bridge, "field", [3, -2], 0d0, stat, errmsg)
        call expect_error("its shape is (3, -2)")
        call field%create(bridge, "field", [1, 1, 1, 1, 1], 0d0, stat, errmsg)
        call expect_error("one to four extents")
        call field%create(bridge, "field   ", [3, 2], 0d0, stat, errmsg)
        call expect(stat == transom_ok .and. errmsg == "", "success clears stat, and leaves errmsg")
        call view%interior(field, -1, stat, errmsg)
        call expect_error("ghosts is -1")
        call view%interior(field, 0)

        call frame%copy(field, halos(1:3, 1:2), stat, errmsg)
        call expect_error("begin it first")
        call frame%publish(stat, errmsg)
        call expect_error("begin it first")
        call frame%begin(bridge)
        call frame%begin(bridge, stat, errmsg)
        call expect_error("open already")
        call frame%copy(field, halos, stat, errmsg)
        call expect_error('array "field": its shape is (3, 2), and that of the values (5, 4)')
        call frame%copy(field, halos(1:2, 1:2), stat, errmsg)
        call expect_error("(2, 2)")
        call frame%copy(field, halos(1:3, 1:3), stat, errmsg)
        call expect_error("(3, 3)")
        call frame%copy(field, halos(1:3, 1), stat, errmsg)
        call expect_error("rank 2, not 1")
        call frame%write(field, floats, stat, errmsg)
        call expect_error("holds real64, not real32")
        call expect(.not. associated(floats), "no pointer after a failure")
        call frame%set_count(field, 3, stat, errmsg)
        call expect_error("the count is 3")
        call frame%copy(field, c_null_ptr, -1, stat, errmsg)
        call expect_error("the count is -1")
        call frame%copy(view, halos(1:3, 1:2), stat, errmsg)
        call expect_error("cannot write a view")
        call frame%copy(none, halos, stat, errmsg)
        call expect_error("create it first")
        if (backend /= "host") then
            call frame%write(field, values, stat, errmsg)
            call expect_error("give a c_ptr")
        end if
        call bridge%destroy(stat, errmsg)
        call expect_error("open frame")
        call frame%publish()
        call view%destroy()
        call field%destroy()
    end subroutine
end program
