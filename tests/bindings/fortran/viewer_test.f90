! Which way round each layer draws a column-major array, and the viewer's other procedures.
! With an argument, it makes a mistake with no `stat`.
program viewer_test
    use, intrinsic :: iso_fortran_env, only: real32, real64
    use checks
    implicit none
    integer, parameter :: greys(3, 2) = reshape([40, 80, 120, 160, 200, 240], [3, 2])
    type(transom_bridge) :: bridge
    type(transom_viewer) :: viewer
    type(transom_frame) :: frame

    if (command_argument_count() > 0) then
        call bridge%create(pacing="slow")
        stop
    end if
    call bridge%create(pacing="lockstep")
    call expect(bridge%wants_frame(), "lockstep wants every frame")
    call bridge%destroy()
    call bridge%create()
    call expect(.not. bridge%wants_frame(), "with no viewer, no frame is wanted")
    call an_image_is_as_wide_as_its_first_extent()
    call boxes_place_blocks()
    call coordinates_stretch_a_grid()
    call a_volume_has_x_first()
    call a_surface_has_x_first()
    call arrows_take_components()
    call the_rest_of_a_viewer()
    call bridge%destroy()

contains

    subroutine an_image_is_as_wide_as_its_first_extent()
        type(transom_array) :: halos, inside
        integer, pointer :: values(:, :)
        integer, allocatable :: rgba(:, :, :)
        call open_viewer(viewer, bridge)
        call halos%create(bridge, "halos", [5, 4], 0)
        call inside%interior(halos, 1)
        call viewer%image(inside, colormap="grey", range=[0d0, 255d0])
        call frame%begin(bridge)
        call frame%write(halos, values)
        values = 255
        values(2:4, 2:3) = greys
        call frame%publish()
        call expect(shows(viewer, greys), "an image, with its first row on top")
        call viewer%set_camera(up=[0d0, 1d0, 0d0])
        call expect(shows(viewer, greys(:, 2:1:-1)), "an image with y up")
        call viewer%capture(rgba, height=32)
        call expect(all(shape(rgba) == [4, 48, 32]) .and. all(rgba(4, :, :) == 255), "a capture")
        call viewer%destroy()
        call inside%destroy()
        call halos%destroy()
    end subroutine

    subroutine boxes_place_blocks()
        type(transom_array) :: wide, narrow
        call open_viewer(viewer, bridge)
        call wide%create(bridge, "wide", [2, 2], 0)
        call narrow%create(bridge, "narrow", [1, 2], 0)
        call viewer%image(wide, colormap="grey", range=[0d0, 255d0], box=[11d0, 5d0, 13d0, 7d0])
        call viewer%image(narrow, colormap="grey", range=[0d0, 255d0], box=[10d0, 5d0, 11d0, 7d0])
        call frame%begin(bridge)
        call frame%copy(wide, greys(2:, :))
        call frame%copy(narrow, greys(:1, :))
        call frame%publish()
        call expect(shows(viewer, greys), "two blocks")
        call viewer%destroy()
        call wide%destroy()
        call narrow%destroy()
    end subroutine

    subroutine coordinates_stretch_a_grid()
        type(transom_array) :: field, x, y
        call open_viewer(viewer, bridge)
        call field%create(bridge, "field", [2, 2], 0)
        call x%create(bridge, "x", [3], 0d0)
        call y%create(bridge, "y", [3], 0d0)
        call viewer%image(field, colormap="grey", range=[0d0, 255d0], x=x, y=y)
        call frame%begin(bridge)
        call frame%copy(field, greys(:2, :))
        call frame%copy(x, [0d0, 2d0, 3d0])
        call frame%copy(y, [0d0, 1d0, 2d0])
        call frame%publish()
        call expect(shows(viewer, greys([1, 1, 2], 2:1:-1)), "a first column twice as wide")
        call viewer%destroy()
        call field%destroy()
        call x%destroy()
        call y%destroy()
    end subroutine

    !> Looks along -z, so that x runs to the right and y up.
    subroutine open_from_the_front()
        call open_viewer(viewer, bridge)
        call viewer%set_camera(position=[0d0, 0d0, 5d0], target=[0d0, 0d0, 0d0], up=[0d0, 1d0, 0d0])
    end subroutine

    subroutine a_volume_has_x_first()
        type(transom_array) :: density
        real(real32), pointer :: values(:, :, :)
        logical :: mask(96, 64)
        call open_from_the_front()
        call density%create(bridge, "density", [8, 6, 4], 0.0_real32)
        call viewer%volume(density, mode="isosurface", level=0.5d0, range=[-9d0, 1d0], &
            box=[-1d0, -1d0, -1d0, 1d0, 1d0, 1d0])
        call frame%begin(bridge)
        call frame%write(density, values)
        values = 0
        values(6:7, 2, 3) = 1
        call frame%publish()
        mask = drawn(viewer)
        call expect(any(mask) .and. count(mask(49:, 33:)) == count(mask), "a blob at high x, low y")
        call viewer%destroy()
        call density%destroy()
    end subroutine

    subroutine a_surface_has_x_first()
        type(transom_array) :: relief
        real(real64) :: heights(8, 3)
        logical :: mask(96, 64)
        call open_from_the_front()
        call relief%create(bridge, "relief", shape(heights), 0.0_real64)
        call viewer%surface(relief, box=[-1d0, -1d0, -1d0, 1d0, 1d0, 1d0], contours=2)
        heights = 0
        heights(7:, 2) = 1
        call frame%begin(bridge)
        call frame%copy(relief, heights)
        call frame%publish()
        mask = drawn(viewer)
        call expect(any(mask(49:, :32)) .and. .not. any(mask(:48, :32)), "a hill at high x")
        call viewer%destroy()
        call relief%destroy()
    end subroutine

    subroutine arrows_take_components()
        type(transom_array) :: parts(3), vectors, places
        logical :: mask(96, 64)
        integer :: axis
        call open_from_the_front()
        call places%create(bridge, "places", [3, 1], 0d0)
        do axis = 1, 3
            call parts(axis)%create(bridge, "part", [1], 0d0)
        end do
        call vectors%components(parts)
        call viewer%arrows(vectors, positions=places, scale=0.01d0, colormap="turbo")
        call frame%begin(bridge)
        call frame%copy(parts(1), [200d0])
        call frame%publish()
        mask = drawn(viewer)
        call expect(count(any(mask, 2)) > 2 * count(any(mask, 1)), "an arrow along x")
        call viewer%destroy()
        call vectors%destroy()
        call places%destroy()
        do axis = 1, 3
            call parts(axis)%destroy()
        end do
    end subroutine

    subroutine the_rest_of_a_viewer()
        type(transom_array) :: line, none
        type(transom_slider) :: speed
        type(transom_recording) :: movie
        character(64) :: path
        logical :: is_open
        is_open = viewer%is_open(stat, errmsg)
        call expect_error("viewer")
        call expect(.not. is_open, "a viewer that does not exist is not open")
        call viewer%create(bridge, "title", 96, 64, headless=.true., budget=7d0, stat=stat, &
            errmsg=errmsg)
        call expect_error("budget")
        call viewer%create(bridge, "title", 96, 64, headless=.true.)
        call expect(viewer%is_open(), "open")
        call expect(viewer%is_headless(), "headless")
        call expect(.not. any(drawn(viewer)), "an empty viewer")
        call viewer%set_caption("t = 1")
        call expect(any(drawn(viewer)), "a caption")

        call speed%create(viewer, "speed", 1.5d0, 0d0, 4d0)
        call expect(abs(speed%get() - 1.5d0) < 1d-12, "a slider's value")
        call speed%destroy()

        path = "fortran shot.png"
        call viewer%screenshot(path)
        call expect_file("fortran shot.png")
        call movie%create(viewer, "fortran%d.png")
        call movie%add_frame()
        call movie%add_frame()
        call movie%finish()
        call expect_file("fortran0.png")
        call expect_file("fortran1.png")

        call line%create(bridge, "line", [7], 0d0)
        call viewer%volume(line, name="smoke", stat=stat, errmsg=errmsg)
        call expect_error("smoke", transom_failed)
        call viewer%image(line, colormap="jet", stat=stat, errmsg=errmsg)
        call expect_error('colormap is "jet"; give one of: automatic, viridis')
        call viewer%image(line, range=[1d0], stat=stat, errmsg=errmsg)
        call expect_error("range has size 1")
        call viewer%image(line, box=[1d0, 2d0], stat=stat, errmsg=errmsg)
        call expect_error("box has size 2")
        call viewer%points(line, colors=none, stat=stat, errmsg=errmsg)
        call expect_error("the array for colors does not exist")
        call viewer%set_camera(up=[0d0, 1d0], stat=stat, errmsg=errmsg)
        call expect_error("up has size 2")
        call line%destroy()

        call viewer%wait()
        call viewer%close()
        call expect(.not. viewer%is_open(), "closed")
        call viewer%destroy()
    end subroutine

    subroutine expect_file(path)
        character(*), intent(in) :: path
        integer :: unit, status
        open (newunit=unit, file=path, status="old", iostat=status)
        call expect(status == 0, "the file " // path)
        close (unit, status="delete")
    end subroutine
end program
