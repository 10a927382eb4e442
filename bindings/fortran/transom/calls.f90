! What calls into C share: turning arguments into C's, and failures into `stat` and `errmsg`.
module transom_calls
    use, intrinsic :: iso_fortran_env, only: error_unit
    use transom_c_interface
    implicit none
    private
    public :: check, failed, refuse, refused, c_text, keep_text, choose, flag, decimal, shape_text

contains

    !> Passes on what a function of the C interface returned.
    subroutine check(status, stat, errmsg)
        integer(c_int32_t), intent(in) :: status
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        if (status /= transom_ok) then
            call refuse(last_error(), stat, errmsg, status)
        else if (present(stat)) then
            stat = transom_ok
        end if
    end subroutine

    logical function failed(status, stat, errmsg)
        integer(c_int32_t), intent(in) :: status
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        call check(status, stat, errmsg)
        failed = status /= transom_ok
    end function

    !> Fails, by default with `transom_invalid_argument`. It returns only if there is a `stat`.
    subroutine refuse(message, stat, errmsg, status)
        character(*), intent(in) :: message
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        integer(c_int32_t), optional, intent(in) :: status
        if (.not. present(stat)) then
            write (error_unit, "(2a)") "transom: ", message
            flush (error_unit)
            error stop 1
        end if
        stat = transom_invalid_argument
        if (present(status)) stat = status
        if (present(errmsg)) errmsg = message
    end subroutine

    !> Fails if a check of the arguments has left a problem.
    logical function refused(problem, stat, errmsg)
        character(:), allocatable, intent(in) :: problem
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        if (present(stat)) stat = transom_ok
        refused = allocated(problem)
        if (refused) call refuse(problem, stat, errmsg)
    end function

    function last_error() result(message)
        character(:), allocatable :: message
        character(kind=c_char), pointer :: letters(:)
        integer :: length
        call c_f_pointer(transom_last_error(), letters, [huge(0_c_int32_t)])
        length = 0
        do while (letters(length + 1) /= c_null_char)
            length = length + 1
        end do
        allocate (character(length) :: message)
        message = transfer(letters(:length), message)
    end function

    !> With no trailing blanks, and a null at its end.
    pure function c_text(text)
        character(*), intent(in) :: text
        character(kind=c_char) :: c_text(len_trim(text) + 1)
        c_text = transfer(trim(text) // c_null_char, c_text)
    end function

    !> For a struct's member. `address` is null if there is no text, and otherwise points to `kept`.
    subroutine keep_text(text, kept, address)
        character(*), optional, intent(in) :: text
        character(kind=c_char), allocatable, target, intent(inout) :: kept(:)
        type(c_ptr), intent(out) :: address
        address = c_null_ptr
        if (.not. present(text)) return
        allocate (kept(len_trim(text) + 1))
        kept(:) = c_text(text)
        address = c_loc(kept)
    end subroutine

    !> The constant that has the name `given`, or with none given the default, which is 0.
    subroutine choose(argument, given, names, constant, problem)
        character(*), intent(in) :: argument, names(:)
        character(*), optional, intent(in) :: given
        integer(c_int32_t), intent(out) :: constant
        character(:), allocatable, intent(inout) :: problem
        integer :: i
        constant = 0
        if (.not. present(given)) return
        do i = 1, size(names)
            if (names(i) == given) then
                constant = int(i - 1, c_int32_t)
                return
            end if
        end do
        problem = argument // ' is "' // trim(given) // '"; give one of: ' // trim(names(1))
        do i = 2, size(names)
            problem = problem // ", " // trim(names(i))
        end do
    end subroutine

    pure integer(c_int32_t) function flag(is_set)
        logical, intent(in) :: is_set
        flag = merge(1_c_int32_t, 0_c_int32_t, is_set)
    end function

    pure function decimal(number) result(text)
        integer, intent(in) :: number
        character(:), allocatable :: text
        character(20) :: digits
        write (digits, "(i0)") number
        text = trim(digits)
    end function

    !> As Fortran declares it: "(3, 100)".
    pure function shape_text(extents) result(text)
        integer, intent(in) :: extents(:)
        character(:), allocatable :: text
        integer :: i
        text = "("
        do i = 1, size(extents)
            if (i > 1) text = text // ", "
            text = text // decimal(extents(i))
        end do
        text = text // ")"
    end function
end module
