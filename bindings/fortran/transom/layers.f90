! A viewer's layers. Each is added once, and then follows its arrays from frame to frame.
!
! All take these, as <transom/c/layers.h> describes them:
! - `name`, for labels and errors, and `label`, the title of the colour bar.
! - `panel`, from 0 to 15.
! - `colormap`; `range`, the values at its two ends; and `range_scale`.
! Grids also take:
! - `box`, their lowest corner and then their highest: [x0, y0, x1, y1] or [x0, y0, z0, x1, y1, z1].
! - `x`, `y` and `z`, arrays of coordinates along the dimensions of a stretched grid.
! - `on_nodes`: whether the box runs from the first value to the last, or round their cells.
module transom_layers
    use, intrinsic :: iso_fortran_env, only: real64
    use transom_c_interface
    use transom_calls
    use transom_arrays, only: transom_array
    implicit none
    private
    public :: layered

    !> The part of a viewer that takes layers.
    type, abstract :: layered
        type(c_ptr) :: handle = c_null_ptr
    contains
        procedure :: image => add_image, surface => add_surface, volume => add_volume
        procedure :: arrows => add_arrows, points => add_points
    end type

    !> Members of a layer's struct, and what they point to.
    type :: shared_options
        type(c_ptr) :: name = c_null_ptr, label = c_null_ptr, box = c_null_ptr
        type(c_ptr) :: range_min = c_null_ptr, range_max = c_null_ptr
        integer(c_int32_t) :: panel = 0, colormap = 0, range_scale = 0
        integer(c_int64_t) :: values_on = 0
        character(kind=c_char), allocatable :: kept_name(:), kept_label(:)
        real(c_double) :: kept_range(2) = 0
        type(c_box64) :: kept_box
        character(:), allocatable :: problem
    end type

contains

    !> values(nx, ny), or colours as values(3, nx, ny), with values(:, 1) on top. `contours` is a
    !> number of lines.
    subroutine add_image(viewer, values, name, panel, colormap, range, range_scale, label, box, x, &
            y, on_nodes, contours, stat, errmsg)
        class(layered), intent(in) :: viewer
        type(transom_array), intent(in) :: values
        character(*), optional, intent(in) :: name, colormap, range_scale, label
        integer, optional, intent(in) :: panel
        real(real64), optional, intent(in) :: range(:), box(:)
        type(transom_array), optional, intent(in) :: x, y
        logical, optional, intent(in) :: on_nodes
        integer, optional, intent(in) :: contours
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(shared_options), target :: given
        type(c_image) :: layer
        call gather(given, name, panel, colormap, range, range_scale, label, box, on_nodes)
        layer = c_image(struct_size=c_sizeof(layer), pixels=values%handle, &
            name=given%name, panel=given%panel, colormap=given%colormap, label=given%label, &
            range_min=given%range_min, range_max=given%range_max, range_scale=given%range_scale, &
            box64=given%box, values_on=given%values_on)
        call refer("x", x, layer%coordinates(1), given%problem)
        call refer("y", y, layer%coordinates(2), given%problem)
        call count_contours(contours, layer%contour_count, given%problem)
        if (refused(given%problem, stat, errmsg)) return
        call check(transom_viewer_add_image(viewer%handle, layer, c_null_ptr), stat, errmsg)
    end subroutine

    !> heights(nx, nz) as a lit relief. Its second dimension runs along z, and the heights along y.
    subroutine add_surface(viewer, heights, name, panel, colormap, range, range_scale, label, box, &
            x, z, on_nodes, contours, stat, errmsg)
        class(layered), intent(in) :: viewer
        type(transom_array), intent(in) :: heights
        character(*), optional, intent(in) :: name, colormap, range_scale, label
        integer, optional, intent(in) :: panel
        real(real64), optional, intent(in) :: range(:), box(:)
        type(transom_array), optional, intent(in) :: x, z
        logical, optional, intent(in) :: on_nodes
        integer, optional, intent(in) :: contours
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(shared_options), target :: given
        type(c_surface) :: layer
        call gather(given, name, panel, colormap, range, range_scale, label, box, on_nodes)
        layer = c_surface(struct_size=c_sizeof(layer), height=heights%handle, &
            name=given%name, panel=given%panel, colormap=given%colormap, label=given%label, &
            range_min=given%range_min, range_max=given%range_max, range_scale=given%range_scale, &
            box64=given%box, values_on=given%values_on)
        call refer("x", x, layer%coordinates(1), given%problem)
        call refer("z", z, layer%coordinates(2), given%problem)
        call count_contours(contours, layer%contour_count, given%problem)
        if (refused(given%problem, stat, errmsg)) return
        call check(transom_viewer_add_surface(viewer%handle, layer, c_null_ptr), stat, errmsg)
    end subroutine

    !> values(nx, ny, nz). `mode` is "ray_march", "maximum", "slices", or "isosurface" at `level`.
    subroutine add_volume(viewer, values, name, panel, colormap, range, range_scale, label, box, &
            x, y, z, on_nodes, mode, level, stat, errmsg)
        class(layered), intent(in) :: viewer
        type(transom_array), intent(in) :: values
        character(*), optional, intent(in) :: name, colormap, range_scale, label
        integer, optional, intent(in) :: panel
        real(real64), optional, intent(in) :: range(:), box(:)
        type(transom_array), optional, intent(in) :: x, y, z
        logical, optional, intent(in) :: on_nodes
        character(*), optional, intent(in) :: mode
        real(real64), optional, target, intent(in) :: level
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(shared_options), target :: given
        type(c_volume) :: layer
        call gather(given, name, panel, colormap, range, range_scale, label, box, on_nodes)
        layer = c_volume(struct_size=c_sizeof(layer), values=values%handle, &
            name=given%name, panel=given%panel, colormap=given%colormap, label=given%label, &
            range_min=given%range_min, range_max=given%range_max, range_scale=given%range_scale, &
            box64=given%box, values_on=given%values_on)
        call refer("x", x, layer%coordinates(1), given%problem)
        call refer("y", y, layer%coordinates(2), given%problem)
        call refer("z", z, layer%coordinates(3), given%problem)
        call choose("mode", mode, volume_mode_names, layer%mode, given%problem)
        if (present(level)) layer%level = c_loc(level)
        if (refused(given%problem, stat, errmsg)) return
        call check(transom_viewer_add_volume(viewer%handle, layer, c_null_ptr), stat, errmsg)
    end subroutine

    !> vectors(2, nx, ny) or vectors(3, nx, ny, nz) on a grid, or vectors(3, n) at `positions`.
    !> `scale` is the length of a vector of 1.
    subroutine add_arrows(viewer, vectors, name, panel, colormap, range, range_scale, label, box, &
            x, y, z, on_nodes, positions, scale, stat, errmsg)
        class(layered), intent(in) :: viewer
        type(transom_array), intent(in) :: vectors
        character(*), optional, intent(in) :: name, colormap, range_scale, label
        integer, optional, intent(in) :: panel
        real(real64), optional, intent(in) :: range(:), box(:)
        type(transom_array), optional, intent(in) :: x, y, z
        logical, optional, intent(in) :: on_nodes
        type(transom_array), optional, intent(in) :: positions
        real(real64), optional, target, intent(in) :: scale
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(shared_options), target :: given
        type(c_arrows) :: layer
        call gather(given, name, panel, colormap, range, range_scale, label, box, on_nodes)
        layer = c_arrows(struct_size=c_sizeof(layer), vectors=vectors%handle, &
            name=given%name, panel=given%panel, colormap=given%colormap, label=given%label, &
            range_min=given%range_min, range_max=given%range_max, range_scale=given%range_scale, &
            box64=given%box, values_on=given%values_on)
        call refer("x", x, layer%coordinates(1), given%problem)
        call refer("y", y, layer%coordinates(2), given%problem)
        call refer("z", z, layer%coordinates(3), given%problem)
        call refer("positions", positions, layer%positions, given%problem)
        if (present(scale)) layer%scale = c_loc(scale)
        if (refused(given%problem, stat, errmsg)) return
        call check(transom_viewer_add_arrows(viewer%handle, layer, c_null_ptr), stat, errmsg)
    end subroutine

    !> positions(2, n) or positions(3, n). `colors` has a value or a colour for each. `radius` is in
    !> the world's units, and without it `pixels` is the diameter. `style` is "flat", "spheres" or
    !> "density".
    subroutine add_points(viewer, positions, name, panel, colormap, range, range_scale, label, &
            colors, radius, pixels, style, stat, errmsg)
        class(layered), intent(in) :: viewer
        type(transom_array), intent(in) :: positions
        character(*), optional, intent(in) :: name, colormap, range_scale, label
        integer, optional, intent(in) :: panel
        real(real64), optional, intent(in) :: range(:)
        type(transom_array), optional, intent(in) :: colors
        real(real64), optional, target, intent(in) :: radius, pixels
        character(*), optional, intent(in) :: style
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(shared_options), target :: given
        type(c_points) :: layer
        call gather(given, name, panel, colormap, range, range_scale, label)
        layer = c_points(struct_size=c_sizeof(layer), positions=positions%handle, &
            name=given%name, panel=given%panel, colormap=given%colormap, label=given%label, &
            range_min=given%range_min, range_max=given%range_max, range_scale=given%range_scale)
        call refer("colors", colors, layer%colors, given%problem)
        if (present(radius)) layer%radius = c_loc(radius)
        if (present(pixels)) layer%pixels = c_loc(pixels)
        call choose("style", style, point_style_names, layer%style, given%problem)
        if (refused(given%problem, stat, errmsg)) return
        call check(transom_viewer_add_points(viewer%handle, layer, c_null_ptr), stat, errmsg)
    end subroutine

    subroutine gather(given, name, panel, colormap, range, range_scale, label, box, on_nodes)
        type(shared_options), target, intent(inout) :: given
        character(*), optional, intent(in) :: name, colormap, range_scale, label
        integer, optional, intent(in) :: panel
        real(real64), optional, intent(in) :: range(:), box(:)
        logical, optional, intent(in) :: on_nodes
        integer :: axes
        call keep_text(name, given%kept_name, given%name)
        call keep_text(label, given%kept_label, given%label)
        if (present(panel)) given%panel = int(panel, c_int32_t)
        call choose("colormap", colormap, colormap_names, given%colormap, given%problem)
        call choose("range_scale", range_scale, scale_names, given%range_scale, given%problem)
        if (present(on_nodes)) &
            given%values_on = merge(transom_location_nodes, transom_location_cells, on_nodes)
        if (present(range)) then
            if (size(range) == 2) then
                given%kept_range = range
                given%range_min = c_loc(given%kept_range(1))
                given%range_max = c_loc(given%kept_range(2))
            else
                given%problem = "range has size " // decimal(size(range)) // "; give [low, high]"
            end if
        end if
        if (present(box)) then
            if (size(box) == 4 .or. size(box) == 6) then
                axes = size(box) / 2
                given%kept_box%min(:axes) = box(:axes)
                given%kept_box%max(:axes) = box(axes + 1:)
                given%box = c_loc(given%kept_box)
            else
                given%problem = "box has size " // decimal(size(box)) // &
                    "; give [x0, y0, x1, y1] or [x0, y0, z0, x1, y1, z1]"
            end if
        end if
    end subroutine

    !> C would take an array that was never created for one that was left out.
    subroutine refer(argument, array, handle, problem)
        character(*), intent(in) :: argument
        type(transom_array), optional, intent(in) :: array
        type(c_ptr), intent(inout) :: handle
        character(:), allocatable, intent(inout) :: problem
        if (.not. present(array)) return
        handle = array%handle
        if (.not. c_associated(handle)) &
            problem = "the array for " // argument // " does not exist; create it first"
    end subroutine

    subroutine count_contours(contours, count, problem)
        integer, optional, intent(in) :: contours
        integer(c_int64_t), intent(inout) :: count
        character(:), allocatable, intent(inout) :: problem
        if (.not. present(contours)) return
        count = contours
        if (contours < 0) problem = "contours is " // decimal(contours) // "; give 0 or more"
    end subroutine
end module
