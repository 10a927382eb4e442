! Viewers, their pictures, sliders and recordings.
module transom_viewers
    use, intrinsic :: iso_fortran_env, only: real64
    use transom_c_interface
    use transom_calls
    use transom_bridges, only: transom_bridge
    use transom_layers, only: layered
    implicit none
    private
    public :: transom_viewer, transom_slider, transom_recording

    !> A window, a web page or a headless target, drawn by a thread of its own.
    type, extends(layered) :: transom_viewer
    contains
        procedure :: create, is_open, is_headless, set_caption, set_camera, capture, screenshot
        procedure :: wait => wait_for_user, close => close_viewer, destroy
    end type

    !> A number that the user sets in the control panel.
    type :: transom_slider
        type(c_ptr) :: handle = c_null_ptr
    contains
        procedure :: create => create_slider, get => get_slider, destroy => destroy_slider
    end type

    !> An ".mp4" or a ".gif", which need ffmpeg, or numbered pictures: "frame%04d.png".
    type :: transom_recording
        type(c_ptr) :: handle = c_null_ptr
    contains
        procedure :: create => create_recording, add_frame, finish
    end type

contains

    !> By default it has a window if there is a display. Without `ui` it has no colour bars, caption
    !> or control panel. `serve` is a port for a web page, and `budget` the share of the device that
    !> watching may take. `comm`, from `transom_mpi`, makes one viewer of all those ranks.
    subroutine create(viewer, bridge, title, width, height, headless, ui, axes, serve, budget, &
            comm, stat, errmsg)
        class(transom_viewer), intent(inout) :: viewer
        type(transom_bridge), intent(in) :: bridge
        character(*), optional, intent(in) :: title
        integer, optional, intent(in) :: width, height, serve
        logical, optional, intent(in) :: headless, ui, axes
        real(real64), optional, target, intent(in) :: budget
        type(transom_communicator), optional, target, intent(in) :: comm
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_viewer_options) :: options
        character(kind=c_char), allocatable, target :: c_title(:)
        integer(c_int32_t), target :: port
        if (c_associated(viewer%handle)) then
            call refuse("the viewer exists already; destroy it first", stat, errmsg)
            return
        end if
        options%struct_size = c_sizeof(options)
        call keep_text(title, c_title, options%title)
        options%width = side(width)
        options%height = side(height)
        if (present(headless)) &
            options%headless = merge(transom_choice_yes, transom_choice_no, headless)
        if (present(ui)) options%no_ui = flag(.not. ui)
        if (present(axes)) options%axes = flag(axes)
        if (present(serve)) then
            port = int(serve, c_int32_t)
            options%serve = c_loc(port)
        end if
        if (present(budget)) options%budget = c_loc(budget)
        if (present(comm)) options%comm = c_loc(comm)
        call check(transom_viewer_create(bridge%handle, options, viewer%handle), stat, errmsg)
    end subroutine

    !> False once the user, the program or an error has closed the viewer.
    logical function is_open(viewer, stat, errmsg)
        class(transom_viewer), intent(in) :: viewer
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        integer(c_int32_t) :: answer
        answer = 0
        call check(transom_viewer_is_open(viewer%handle, answer), stat, errmsg)
        is_open = answer /= 0
    end function

    !> Whether it has no window, nor a page in place of one.
    logical function is_headless(viewer, stat, errmsg)
        class(transom_viewer), intent(in) :: viewer
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        integer(c_int32_t) :: answer
        answer = 0
        call check(transom_viewer_is_headless(viewer%handle, answer), stat, errmsg)
        is_headless = answer /= 0
    end function

    !> A line above the picture. It goes with the open frame, or with none the last one.
    subroutine set_caption(viewer, text, stat, errmsg)
        class(transom_viewer), intent(in) :: viewer
        character(*), intent(in) :: text
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        call check(transom_viewer_set_caption(viewer%handle, c_text(text)), stat, errmsg)
    end subroutine

    !> What is left out stays as it is. An `up` of [0, 1, 0] puts an image's first row lowest.
    subroutine set_camera(viewer, position, target, up, panel, stat, errmsg)
        class(transom_viewer), intent(in) :: viewer
        real(real64), optional, intent(in) :: position(:), target(:), up(:)
        integer, optional, intent(in) :: panel
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_camera_options) :: options
        real(c_double), target :: c_position(3), c_target(3), up64(3)
        real(c_float), target :: c_up(3)
        character(:), allocatable :: problem
        options%struct_size = c_sizeof(options)
        if (present(panel)) options%panel = int(panel, c_int32_t)
        if (present(position)) then
            call take_vector("position", position, c_position, problem)
            options%position64 = c_loc(c_position)
        end if
        if (present(target)) then
            call take_vector("target", target, c_target, problem)
            options%target64 = c_loc(c_target)
        end if
        if (present(up)) then
            call take_vector("up", up, up64, problem)
            c_up = real(up64, c_float)
            options%up = c_loc(c_up)
        end if
        if (refused(problem, stat, errmsg)) return
        call check(transom_viewer_set_camera(viewer%handle, options), stat, errmsg)
    end subroutine

    !> Draws the last published frame, and waits for that. `rgba` is (4, width, height), from 0 to
    !> 255 and from the top left. It is empty on ranks other than 0, and after a failure.
    subroutine capture(viewer, rgba, width, height, stat, errmsg)
        class(transom_viewer), intent(in) :: viewer
        integer, allocatable, intent(out) :: rgba(:, :, :)
        integer, optional, intent(in) :: width, height
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_ptr) :: picture
        type(c_picture_info) :: info
        integer(c_int8_t), pointer :: bytes(:, :, :)
        info%struct_size = c_sizeof(info)
        if (.not. failed(transom_viewer_capture_at(viewer%handle, side(width), side(height), &
            picture), stat, errmsg)) then
            if (c_associated(picture)) &
                call check(transom_picture_get_info(picture, info), stat, errmsg)
        end if
        allocate (rgba(4, info%width, info%height))
        if (size(rgba) > 0) then
            call c_f_pointer(info%rgba, bytes, shape(rgba))
            rgba(:, :, :) = modulo(int(bytes), 256)
        end if
        call transom_picture_destroy(picture)
    end subroutine

    !> Saves a capture to a ".png" file. A side that is left out keeps the viewer's aspect.
    subroutine screenshot(viewer, path, width, height, stat, errmsg)
        class(transom_viewer), intent(in) :: viewer
        character(*), intent(in) :: path
        integer, optional, intent(in) :: width, height
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        call check(transom_viewer_screenshot(viewer%handle, c_text(path), side(width), &
            side(height)), stat, errmsg)
    end subroutine

    !> Blocks until the user closes the viewer, and returns at once if it has no window and no page.
    subroutine wait_for_user(viewer, stat, errmsg)
        class(transom_viewer), intent(in) :: viewer
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        call check(transom_viewer_wait(viewer%handle), stat, errmsg)
    end subroutine

    !> Takes the window and the page away. Later frames and captures succeed.
    subroutine close_viewer(viewer, stat, errmsg)
        class(transom_viewer), intent(in) :: viewer
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        call check(transom_viewer_close(viewer%handle), stat, errmsg)
    end subroutine

    !> Closes it, and waits for its thread.
    subroutine destroy(viewer)
        class(transom_viewer), intent(inout) :: viewer
        call transom_viewer_destroy(viewer%handle)
        viewer%handle = c_null_ptr
    end subroutine

    subroutine create_slider(slider, viewer, name, value, min, max, stat, errmsg)
        class(transom_slider), intent(inout) :: slider
        type(transom_viewer), intent(in) :: viewer
        character(*), intent(in) :: name
        real(real64), intent(in) :: value, min, max
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        if (c_associated(slider%handle)) then
            call refuse("the slider exists already; destroy it first", stat, errmsg)
            return
        end if
        call check(transom_viewer_slider(viewer%handle, c_text(name), value, min, max, &
            slider%handle), stat, errmsg)
    end subroutine

    !> It keeps its last value once the viewer is gone.
    real(real64) function get_slider(slider, stat, errmsg) result(value)
        class(transom_slider), intent(in) :: slider
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        value = 0
        call check(transom_widget_get(slider%handle, value), stat, errmsg)
    end function

    !> The slider stays in the control panel.
    subroutine destroy_slider(slider)
        class(transom_slider), intent(inout) :: slider
        call transom_widget_destroy(slider%handle)
        slider%handle = c_null_ptr
    end subroutine

    !> It has the viewer's size and 60 frames a second, unless these are given.
    subroutine create_recording(recording, viewer, path, width, height, fps, stat, errmsg)
        class(transom_recording), intent(inout) :: recording
        type(transom_viewer), intent(in) :: viewer
        character(*), intent(in) :: path
        integer, optional, intent(in) :: width, height, fps
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        type(c_record_options) :: options
        if (c_associated(recording%handle)) then
            call refuse("the recording exists already; finish it first", stat, errmsg)
            return
        end if
        options = c_record_options(c_sizeof(options), side(width), side(height))
        if (present(fps)) options%fps = real(fps, c_double)
        call check(transom_viewer_record(viewer%handle, c_text(path), options, recording%handle), &
            stat, errmsg)
    end subroutine

    !> Appends the last published frame, and waits until that is drawn.
    subroutine add_frame(recording, stat, errmsg)
        class(transom_recording), intent(in) :: recording
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        call check(transom_recording_add_frame(recording%handle), stat, errmsg)
    end subroutine

    !> Waits until all is written, and closes the file. The recording ends even if this fails.
    subroutine finish(recording, stat, errmsg)
        class(transom_recording), intent(inout) :: recording
        integer, optional, intent(out) :: stat
        character(*), optional, intent(inout) :: errmsg
        call check(transom_recording_finish(recording%handle), stat, errmsg)
        call transom_recording_destroy(recording%handle)
        recording%handle = c_null_ptr
    end subroutine

    !> C takes zero for the default.
    pure integer(c_int32_t) function side(pixels)
        integer, optional, intent(in) :: pixels
        side = 0
        if (present(pixels)) side = int(pixels, c_int32_t)
    end function

    subroutine take_vector(argument, given, vector, problem)
        character(*), intent(in) :: argument
        real(real64), intent(in) :: given(:)
        real(c_double), intent(out) :: vector(3)
        character(:), allocatable, intent(inout) :: problem
        vector = 0
        if (size(given) == 3) then
            vector = given
        else
            problem = argument // " has size " // decimal(size(given)) // "; give [x, y, z]"
        end if
    end subroutine
end module
