! Arrays that the program and Vulkan share. Fortran's a(nx, ny) is C's {ny, nx}: the same memory.
module transom_arrays
    use, intrinsic :: iso_fortran_env, only: int32, real32, real64
    use transom_c_interface
    use transom_calls
    use transom_bridges, only: transom_bridge
    implicit none
    private
    public :: transom_array, check_whole, check_values, extents_of, elements_in

    !> An array, or a view of arrays. Layers take both, and frames only an array.
    type :: transom_array
        type(c_ptr) :: handle = c_null_ptr
        character(:), allocatable, private :: name
        integer(c_int32_t), private :: scalar = 0
        !> Zero for a view.
        integer, private :: rank = 0
        integer, private :: extents(4) = 0
    contains
        procedure :: create, components, interior, destroy
    end type

    character(*), parameter :: exists = "the array exists already; destroy it first"

contains

    !> Zeroed memory of one to four dimensions. `mold` is a scalar of its type: real32, real64 or
    !> int32.
    subroutine create(array, bridge, name, shape, mold, stat, errmsg)
        class(transom_array), intent(inout) :: array
        type(transom_bridge), intent(in) :: bridge
        character(*), intent(in) :: name
        integer, intent(in) :: shape(:)
        class(*), intent(in) :: mold
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_array_options) :: options
        character(kind=c_char), allocatable, target :: c_name(:)
        character(:), allocatable :: problem
        select type (mold)
        type is (real(real32))
            options%element%scalar = transom_scalar_f32
        type is (real(real64))
            options%element%scalar = transom_scalar_f64
        type is (integer(int32))
            options%element%scalar = transom_scalar_i32
        class default
            problem = about(name) // "its mold has another type; give a real32, real64 or int32"
        end select
        if (size(shape) < 1 .or. size(shape) > 4 .or. any(shape < 1)) problem = about(name) // &
            "its shape is " // shape_text(shape) // "; give one to four extents of at least 1"
        if (c_associated(array%handle)) problem = exists
        if (refused(problem, stat, errmsg)) return
        options%struct_size = c_sizeof(options)
        call keep_text(name, c_name, options%name)
        options%shape%rank = size(shape)
        options%shape%extents(:size(shape)) = shape(size(shape):1:-1)
        if (failed(transom_array_create(bridge%handle, options, array%handle), stat, errmsg)) return
        array%name = trim(name)
        array%scalar = options%element%scalar
        array%rank = size(shape)
        array%extents(:size(shape)) = shape
    end subroutine

    !> Makes this a view of two to four arrays of one type and shape, as the components of vectors.
    subroutine components(view, parts, stat, errmsg)
        class(transom_array), intent(inout) :: view
        type(transom_array), intent(in) :: parts(:)
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: handles(size(parts))
        if (c_associated(view%handle)) then
            call refuse(exists, stat, errmsg)
            return
        end if
        handles = parts%handle
        call check(transom_array_components(handles, size(parts, kind=c_int64_t), view%handle), &
            stat, errmsg)
    end subroutine

    !> Makes this a view of `array` without so many ghost cells at both ends of each dimension. A
    !> first dimension of up to four is taken for components, and stays whole.
    subroutine interior(view, array, ghosts, stat, errmsg)
        class(transom_array), intent(inout) :: view
        type(transom_array), intent(in) :: array
        integer, intent(in) :: ghosts
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        character(:), allocatable :: problem
        if (ghosts < 0) problem = "ghosts is " // decimal(ghosts) // "; give 0 or more"
        if (c_associated(view%handle)) problem = exists
        if (refused(problem, stat, errmsg)) return
        call check(transom_array_interior(array%handle, int(ghosts, c_int64_t), view%handle), &
            stat, errmsg)
    end subroutine

    !> The memory lives on while a view, a layer or enqueued work uses it.
    subroutine destroy(array)
        class(transom_array), intent(inout) :: array
        call transom_array_destroy(array%handle)
        array%handle = c_null_ptr
        array%rank = 0
    end subroutine

    !> Leaves a problem unless a frame can write the array, and `count` fits its last dimension.
    subroutine check_whole(array, problem, count)
        type(transom_array), intent(in) :: array
        character(:), allocatable, intent(inout) :: problem
        integer, optional, intent(in) :: count
        if (.not. c_associated(array%handle)) then
            problem = "the array does not exist; create it first"
        else if (array%rank == 0) then
            problem = "a frame cannot write a view; give it the array that the view shows"
        else if (present(count)) then
            if (count < 0 .or. count > array%extents(array%rank)) problem = about(array%name) // &
                "the count is " // decimal(count) // ", and its shape " // &
                shape_text(extents_of(array)) // "; give from 0 to the last extent"
        end if
    end subroutine

    !> The same, unless values of that type and rank, and perhaps shape, fit the array.
    subroutine check_values(array, scalar, rank, problem, extents)
        type(transom_array), intent(in) :: array
        integer(c_int32_t), intent(in) :: scalar
        integer, intent(in) :: rank
        character(:), allocatable, intent(inout) :: problem
        integer, optional, intent(in) :: extents(rank)
        call check_whole(array, problem)
        if (allocated(problem)) return
        if (scalar /= array%scalar) then
            problem = about(array%name) // "it holds " // type_name(array%scalar) // ", not " // &
                type_name(scalar) // "; convert the values, or create it with another mold"
        else if (rank /= array%rank) then
            problem = about(array%name) // "its shape is " // shape_text(extents_of(array)) // &
                "; give an array of rank " // decimal(array%rank) // ", not " // decimal(rank)
        else if (present(extents)) then
            if (any(extents(:rank - 1) /= array%extents(:rank - 1)) .or. &
                extents(rank) > array%extents(rank)) problem = about(array%name) // &
                "its shape is " // shape_text(extents_of(array)) // ", and that of the values " // &
                shape_text(extents) // "; give a section that fits"
        end if
    end subroutine

    pure function extents_of(array) result(extents)
        type(transom_array), intent(in) :: array
        integer :: extents(array%rank)
        extents = array%extents(:array%rank)
    end function

    !> How many scalars lie in the first `count` of the last dimension, or else in all of it.
    pure integer(c_int64_t) function elements_in(array, count)
        type(transom_array), intent(in) :: array
        integer, optional, intent(in) :: count
        integer(c_int64_t) :: extents(array%rank)
        extents = array%extents(:array%rank)
        if (present(count)) extents(array%rank) = count
        elements_in = product(extents)
    end function

    pure function about(name) result(text)
        character(*), intent(in) :: name
        character(:), allocatable :: text
        text = 'array "' // trim(name) // '": '
    end function

    pure function type_name(scalar) result(text)
        integer(c_int32_t), intent(in) :: scalar
        character(:), allocatable :: text
        text = "int32"
        if (scalar == transom_scalar_f32) text = "real32"
        if (scalar == transom_scalar_f64) text = "real64"
    end function
end module
