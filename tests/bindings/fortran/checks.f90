! What the tests share. A check that fails stops the program.
module checks
    use, intrinsic :: iso_fortran_env, only: error_unit
    use transom
    implicit none

    !> For calls that are to fail.
    integer :: stat = 0
    character(400) :: errmsg = ""

contains

    subroutine expect(is_true, what)
        logical, intent(in) :: is_true
        character(*), intent(in) :: what
        if (is_true) return
        write (error_unit, "(2a)") "FAILED: ", what
        error stop 1
    end subroutine

    subroutine expect_error(words, code)
        character(*), intent(in) :: words
        integer, optional, intent(in) :: code
        call expect(stat /= transom_ok .and. index(errmsg, words) > 0, &
            "no error with '" // words // "'; the message is '" // trim(errmsg) // "'")
        if (present(code)) call expect(stat == code, "the status of '" // words // "'")
        errmsg = ""
    end subroutine

    subroutine open_viewer(viewer, bridge, comm)
        type(transom_viewer), intent(inout) :: viewer
        type(transom_bridge), intent(in) :: bridge
        type(transom_communicator), optional, intent(in) :: comm
        call viewer%create(bridge, width=96, height=64, headless=.true., ui=.false., comm=comm)
    end subroutine

    !> Whether a grey image of 3 by 2 values from 0 to 255 shows those, from the top left.
    logical function shows(viewer, values)
        type(transom_viewer), intent(in) :: viewer
        integer, intent(in) :: values(3, 2)
        integer, allocatable :: rgba(:, :, :)
        call viewer%capture(rgba)
        shows = all(abs(rgba(1, 16::32, 16::32) - values) <= 1)
        if (.not. shows) write (error_unit, *) "It shows", rgba(1, 16::32, 16::32)
    end function

    !> The pixels that differ from the top left one, which the tests leave to the background.
    function drawn(viewer)
        type(transom_viewer), intent(in) :: viewer
        logical :: drawn(96, 64)
        integer, allocatable :: rgba(:, :, :)
        call viewer%capture(rgba)
        drawn = abs(sum(rgba, 1) - sum(rgba(:, 1, 1))) > 8
    end function
end module
