! The part of <transom/transom.h> that the other modules call. `c_image` is C's `transom_image`, and
! so on. A test compares every member and argument with the headers.
module transom_c_interface
    use, intrinsic :: iso_c_binding
    implicit none

    integer(c_int32_t), parameter :: transom_ok = 0
    integer(c_int32_t), parameter :: transom_invalid_argument = 1
    integer(c_int32_t), parameter :: transom_failed = 2
    integer(c_int32_t), parameter :: transom_out_of_host_memory = 3
    integer(c_int32_t), parameter :: transom_choice_yes = 1
    integer(c_int32_t), parameter :: transom_choice_no = 2
    integer(c_int32_t), parameter :: transom_scalar_i32 = 6
    integer(c_int32_t), parameter :: transom_scalar_f32 = 10
    integer(c_int32_t), parameter :: transom_scalar_f64 = 11
    integer(c_int32_t), parameter :: transom_backend_host = 0
    integer(c_int32_t), parameter :: transom_location_nodes = 1
    integer(c_int32_t), parameter :: transom_location_cells = 2

    ! The names of C's constants, in the order of their values from 0.
    character(*), parameter :: backend_names(*) = [character(11) :: "host", "cuda", "hip"]
    character(*), parameter :: pacing_names(*) = [character(11) :: "latest", "lockstep"]
    character(*), parameter :: colormap_names(*) = [character(11) :: &
        "automatic", "viridis", "magma", "inferno", "turbo", "coolwarm", "grey", "cyclic", &
        "categorical"]
    character(*), parameter :: scale_names(*) = [character(11) :: &
        "linear", "logarithmic", "symmetric"]
    character(*), parameter :: volume_mode_names(*) = [character(11) :: &
        "ray_march", "maximum", "isosurface", "slices"]
    character(*), parameter :: point_style_names(*) = [character(11) :: &
        "automatic", "flat", "spheres", "density"]

    type, bind(c) :: c_element
        integer(c_int32_t) :: scalar = 0, components = 0
        integer(c_int64_t) :: size = 0
    end type

    type, bind(c) :: c_shape
        integer(c_int64_t) :: rank = 0, extents(6) = 0
    end type

    type, bind(c) :: c_stream
        integer(c_int32_t) :: backend = 0
        type(c_ptr) :: handle = c_null_ptr
    end type

    type, bind(c) :: c_box64
        real(c_double) :: min(3) = 0, max(3) = 0
    end type

    type, bind(c) :: transom_communicator
        integer(c_int64_t) :: handle = 0
        type(c_funptr) :: open = c_null_funptr, start = c_null_funptr, test = c_null_funptr
        type(c_funptr) :: close = c_null_funptr
    end type

    type, bind(c) :: c_bridge_options
        integer(c_int64_t) :: struct_size = 0
        type(c_stream) :: stream
        integer(c_int32_t) :: pacing = 0, transport = 0
        type(c_ptr) :: vulkan_device = c_null_ptr, device = c_null_ptr
        type(c_funptr) :: while_waiting = c_null_funptr
        type(c_ptr) :: context = c_null_ptr
        integer(c_int64_t) :: optional = 0
    end type

    type, bind(c) :: c_stats
        integer(c_int64_t) :: struct_size = 0
        integer(c_int64_t) :: frames_published = 0, frames_shown = 0, last_frame_shown = 0
        integer(c_int64_t) :: last_frame_finished = 0, bytes_copied = 0, bytes_allocated = 0
        integer(c_int64_t) :: values_fetched = 0
        real(c_double) :: stream_wait_seconds = 0, display_wait_seconds = 0, watching_seconds = 0
        real(c_double) :: watching_share = 0
    end type

    type, bind(c) :: c_array_options
        integer(c_int64_t) :: struct_size = 0
        type(c_ptr) :: name = c_null_ptr
        type(c_shape) :: shape
        type(c_element) :: element
        type(c_ptr) :: layout = c_null_ptr
    end type

    type, bind(c) :: c_viewer_options
        integer(c_int64_t) :: struct_size = 0
        type(c_ptr) :: title = c_null_ptr
        integer(c_int32_t) :: width = 0, height = 0, headless = 0, no_ui = 0, manual_events = 0
        type(c_ptr) :: max_fps = c_null_ptr, serve = c_null_ptr, serve_address = c_null_ptr
        type(c_ptr) :: budget = c_null_ptr
        integer(c_int32_t) :: no_antialias = 0, axes = 0
        type(c_ptr) :: background = c_null_ptr, axis_labels(3) = c_null_ptr
        type(c_ptr) :: serve_hosts = c_null_ptr, serve_frame_origins = c_null_ptr, comm = c_null_ptr
    end type

    type, bind(c) :: c_picture_info
        integer(c_int64_t) :: struct_size = 0
        integer(c_int32_t) :: width = 0, height = 0
        type(c_ptr) :: rgba = c_null_ptr
    end type

    type, bind(c) :: c_record_options
        integer(c_int64_t) :: struct_size = 0
        integer(c_int32_t) :: width = 0, height = 0
        real(c_double) :: fps = 0
        type(c_ptr) :: quality = c_null_ptr
    end type

    type, bind(c) :: c_camera_options
        integer(c_int64_t) :: struct_size = 0
        integer(c_int32_t) :: panel = 0, mode = 0
        real(c_float) :: field_of_view = 0, span = 0
        integer(c_int32_t) :: left_drag = 0
        type(c_ptr) :: position = c_null_ptr, target = c_null_ptr, up = c_null_ptr
        type(c_ptr) :: position64 = c_null_ptr, target64 = c_null_ptr
        real(c_double) :: span64 = 0
    end type

    type, bind(c) :: c_image
        integer(c_int64_t) :: struct_size = 0
        type(c_ptr) :: pixels = c_null_ptr, name = c_null_ptr
        integer(c_int32_t) :: panel = 0, colormap = 0
        type(c_ptr) :: range_min = c_null_ptr, range_max = c_null_ptr
        integer(c_int32_t) :: range_scale = 0, channels = 0
        real(c_float) :: exposure = 0
        integer(c_int32_t) :: tone_map = 0
        real(c_float) :: gamma = 0
        type(c_ptr) :: region = c_null_ptr, depth = c_null_ptr, box = c_null_ptr
        type(c_ptr) :: coloring = c_null_ptr, box64 = c_null_ptr, range_min_percentile = c_null_ptr
        type(c_ptr) :: range_max_percentile = c_null_ptr, range_group = c_null_ptr
        type(c_ptr) :: colormap_table = c_null_ptr
        integer(c_int64_t) :: colormap_count = 0
        integer(c_int32_t) :: colormap_kind = 0, colormap_reversed = 0
        type(c_ptr) :: label = c_null_ptr
        integer(c_int64_t) :: srgb = 0
        type(c_ptr) :: coordinates(2) = c_null_ptr
        integer(c_int64_t) :: values_on = 0
        type(c_ptr) :: positions = c_null_ptr, contour_levels = c_null_ptr
        integer(c_int64_t) :: contour_count = 0
        type(c_ptr) :: transform = c_null_ptr, transform_matrix = c_null_ptr
        integer(c_int64_t) :: columns = 0
    end type

    type, bind(c) :: c_surface
        integer(c_int64_t) :: struct_size = 0
        type(c_ptr) :: height = c_null_ptr, name = c_null_ptr
        integer(c_int32_t) :: panel = 0, colormap = 0
        type(c_ptr) :: range_min = c_null_ptr, range_max = c_null_ptr
        integer(c_int32_t) :: range_scale = 0
        type(c_ptr) :: box = c_null_ptr, coloring = c_null_ptr, box64 = c_null_ptr
        type(c_ptr) :: range_min_percentile = c_null_ptr, range_max_percentile = c_null_ptr
        type(c_ptr) :: crease_angle = c_null_ptr, range_group = c_null_ptr
        type(c_ptr) :: colormap_table = c_null_ptr
        integer(c_int64_t) :: colormap_count = 0
        integer(c_int32_t) :: colormap_kind = 0, colormap_reversed = 0
        type(c_ptr) :: label = c_null_ptr, opacity = c_null_ptr, coordinates(2) = c_null_ptr
        integer(c_int64_t) :: values_on = 0
        type(c_ptr) :: contour_levels = c_null_ptr
        integer(c_int64_t) :: contour_count = 0
        type(c_ptr) :: transform = c_null_ptr, transform_matrix = c_null_ptr, clip = c_null_ptr
    end type

    type, bind(c) :: c_volume
        integer(c_int64_t) :: struct_size = 0
        type(c_ptr) :: values = c_null_ptr, name = c_null_ptr
        integer(c_int32_t) :: panel = 0, colormap = 0
        type(c_ptr) :: range_min = c_null_ptr, range_max = c_null_ptr
        integer(c_int32_t) :: range_scale = 0, mode = 0
        type(c_ptr) :: opacities = c_null_ptr
        integer(c_int64_t) :: opacity_count = 0
        type(c_ptr) :: density = c_null_ptr, level = c_null_ptr, slices = c_null_ptr
        type(c_ptr) :: box = c_null_ptr, box64 = c_null_ptr, range_min_percentile = c_null_ptr
        type(c_ptr) :: range_max_percentile = c_null_ptr, range_group = c_null_ptr
        type(c_ptr) :: colormap_table = c_null_ptr
        integer(c_int64_t) :: colormap_count = 0
        integer(c_int32_t) :: colormap_kind = 0, colormap_reversed = 0
        type(c_ptr) :: label = c_null_ptr, coordinates(3) = c_null_ptr
        integer(c_int64_t) :: values_on = 0
        type(c_ptr) :: colors = c_null_ptr, transform = c_null_ptr, transform_matrix = c_null_ptr
        type(c_ptr) :: clip = c_null_ptr
    end type

    type, bind(c) :: c_arrows
        integer(c_int64_t) :: struct_size = 0
        type(c_ptr) :: vectors = c_null_ptr, name = c_null_ptr
        integer(c_int32_t) :: panel = 0, colormap = 0
        type(c_ptr) :: range_min = c_null_ptr, range_max = c_null_ptr
        integer(c_int32_t) :: range_scale = 0
        type(c_ptr) :: positions = c_null_ptr, color = c_null_ptr, colors = c_null_ptr
        type(c_ptr) :: scale = c_null_ptr, spacing = c_null_ptr, box = c_null_ptr
        type(c_ptr) :: box64 = c_null_ptr, range_min_percentile = c_null_ptr
        type(c_ptr) :: range_max_percentile = c_null_ptr, range_group = c_null_ptr
        type(c_ptr) :: colormap_table = c_null_ptr
        integer(c_int64_t) :: colormap_count = 0
        integer(c_int32_t) :: colormap_kind = 0, colormap_reversed = 0
        type(c_ptr) :: label = c_null_ptr, opacity = c_null_ptr, coordinates(3) = c_null_ptr
        integer(c_int64_t) :: values_on = 0
        type(c_ptr) :: transform = c_null_ptr, transform_matrix = c_null_ptr, clip = c_null_ptr
    end type

    type, bind(c) :: c_points
        integer(c_int64_t) :: struct_size = 0
        type(c_ptr) :: positions = c_null_ptr, name = c_null_ptr
        integer(c_int32_t) :: panel = 0, colormap = 0
        type(c_ptr) :: range_min = c_null_ptr, range_max = c_null_ptr
        integer(c_int32_t) :: range_scale = 0, style = 0
        type(c_ptr) :: color = c_null_ptr, colors = c_null_ptr, radius = c_null_ptr
        type(c_ptr) :: radii = c_null_ptr, pixels = c_null_ptr, range_min_percentile = c_null_ptr
        type(c_ptr) :: range_max_percentile = c_null_ptr, range_group = c_null_ptr
        type(c_ptr) :: colormap_table = c_null_ptr
        integer(c_int64_t) :: colormap_count = 0
        integer(c_int32_t) :: colormap_kind = 0, colormap_reversed = 0
        type(c_ptr) :: label = c_null_ptr, opacity = c_null_ptr, transform = c_null_ptr
        type(c_ptr) :: transform_matrix = c_null_ptr, clip = c_null_ptr
    end type

    interface
        function transom_last_error() bind(c) result(text)
            import
            type(c_ptr) :: text
        end function

        function transom_bridge_create(options, bridge) bind(c) result(status)
            import
            type(c_bridge_options), intent(in) :: options
            type(c_ptr), intent(out) :: bridge
            integer(c_int32_t) :: status
        end function

        subroutine transom_bridge_destroy(bridge) bind(c)
            import
            type(c_ptr), value :: bridge
        end subroutine

        function transom_bridge_close(bridge) bind(c) result(status)
            import
            type(c_ptr), value :: bridge
            integer(c_int32_t) :: status
        end function

        function transom_bridge_get_stats(bridge, stats) bind(c) result(status)
            import
            type(c_ptr), value :: bridge
            type(c_stats), intent(inout) :: stats
            integer(c_int32_t) :: status
        end function

        function transom_bridge_wants_frame(bridge, stream, wanted) bind(c) result(status)
            import
            type(c_ptr), value :: bridge, stream
            integer(c_int32_t), intent(inout) :: wanted
            integer(c_int32_t) :: status
        end function

        function transom_array_create(bridge, options, array) bind(c) result(status)
            import
            type(c_ptr), value :: bridge
            type(c_array_options), intent(in) :: options
            type(c_ptr), intent(out) :: array
            integer(c_int32_t) :: status
        end function

        subroutine transom_array_destroy(array) bind(c)
            import
            type(c_ptr), value :: array
        end subroutine

        function transom_array_components(components, count, view) bind(c) result(status)
            import
            type(c_ptr), intent(in) :: components(*)
            integer(c_int64_t), value :: count
            type(c_ptr), intent(out) :: view
            integer(c_int32_t) :: status
        end function

        function transom_array_interior(array, ghosts, view) bind(c) result(status)
            import
            type(c_ptr), value :: array
            integer(c_int64_t), value :: ghosts
            type(c_ptr), intent(out) :: view
            integer(c_int32_t) :: status
        end function

        function transom_frame_begin(bridge, options, frame) bind(c) result(status)
            import
            type(c_ptr), value :: bridge, options
            type(c_ptr), intent(out) :: frame
            integer(c_int32_t) :: status
        end function

        subroutine transom_frame_destroy(frame) bind(c)
            import
            type(c_ptr), value :: frame
        end subroutine

        function transom_frame_write(frame, array, data) bind(c) result(status)
            import
            type(c_ptr), value :: frame, array
            type(c_ptr), intent(out) :: data
            integer(c_int32_t) :: status
        end function

        function transom_frame_copy(frame, array, source, count) bind(c) result(status)
            import
            type(c_ptr), value :: frame, array, source
            integer(c_int64_t), value :: count
            integer(c_int32_t) :: status
        end function

        function transom_frame_set_count(frame, array, count) bind(c) result(status)
            import
            type(c_ptr), value :: frame, array
            integer(c_int64_t), value :: count
            integer(c_int32_t) :: status
        end function

        function transom_frame_publish(frame, number) bind(c) result(status)
            import
            type(c_ptr), value :: frame
            integer(c_int64_t), intent(inout) :: number
            integer(c_int32_t) :: status
        end function

        function transom_viewer_create(bridge, options, viewer) bind(c) result(status)
            import
            type(c_ptr), value :: bridge
            type(c_viewer_options), intent(in) :: options
            type(c_ptr), intent(out) :: viewer
            integer(c_int32_t) :: status
        end function

        subroutine transom_viewer_destroy(viewer) bind(c)
            import
            type(c_ptr), value :: viewer
        end subroutine

        function transom_viewer_is_open(viewer, open) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            integer(c_int32_t), intent(inout) :: open
            integer(c_int32_t) :: status
        end function

        function transom_viewer_is_headless(viewer, headless) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            integer(c_int32_t), intent(inout) :: headless
            integer(c_int32_t) :: status
        end function

        function transom_viewer_close(viewer) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            integer(c_int32_t) :: status
        end function

        function transom_viewer_wait(viewer) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            integer(c_int32_t) :: status
        end function

        function transom_viewer_capture_at(viewer, width, height, picture) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            integer(c_int32_t), value :: width, height
            type(c_ptr), intent(out) :: picture
            integer(c_int32_t) :: status
        end function

        function transom_viewer_screenshot(viewer, path, width, height) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            character(kind=c_char), intent(in) :: path(*)
            integer(c_int32_t), value :: width, height
            integer(c_int32_t) :: status
        end function

        function transom_viewer_set_caption(viewer, text) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            character(kind=c_char), intent(in) :: text(*)
            integer(c_int32_t) :: status
        end function

        function transom_viewer_set_camera(viewer, options) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            type(c_camera_options), intent(in) :: options
            integer(c_int32_t) :: status
        end function

        function transom_picture_get_info(picture, info) bind(c) result(status)
            import
            type(c_ptr), value :: picture
            type(c_picture_info), intent(inout) :: info
            integer(c_int32_t) :: status
        end function

        subroutine transom_picture_destroy(picture) bind(c)
            import
            type(c_ptr), value :: picture
        end subroutine

        function transom_viewer_record(viewer, path, options, recording) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            character(kind=c_char), intent(in) :: path(*)
            type(c_record_options), intent(in) :: options
            type(c_ptr), intent(out) :: recording
            integer(c_int32_t) :: status
        end function

        function transom_recording_add_frame(recording) bind(c) result(status)
            import
            type(c_ptr), value :: recording
            integer(c_int32_t) :: status
        end function

        function transom_recording_finish(recording) bind(c) result(status)
            import
            type(c_ptr), value :: recording
            integer(c_int32_t) :: status
        end function

        subroutine transom_recording_destroy(recording) bind(c)
            import
            type(c_ptr), value :: recording
        end subroutine

        function transom_viewer_slider(viewer, name, value, min, max, widget) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), value :: value, min, max
            type(c_ptr), intent(out) :: widget
            integer(c_int32_t) :: status
        end function

        function transom_widget_get(widget, value) bind(c) result(status)
            import
            type(c_ptr), value :: widget
            real(c_double), intent(inout) :: value
            integer(c_int32_t) :: status
        end function

        subroutine transom_widget_destroy(widget) bind(c)
            import
            type(c_ptr), value :: widget
        end subroutine

        function transom_viewer_add_image(viewer, image, layer) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            type(c_image), intent(in) :: image
            type(c_ptr), value :: layer
            integer(c_int32_t) :: status
        end function

        function transom_viewer_add_surface(viewer, surface, layer) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            type(c_surface), intent(in) :: surface
            type(c_ptr), value :: layer
            integer(c_int32_t) :: status
        end function

        function transom_viewer_add_volume(viewer, volume, layer) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            type(c_volume), intent(in) :: volume
            type(c_ptr), value :: layer
            integer(c_int32_t) :: status
        end function

        function transom_viewer_add_arrows(viewer, arrows, layer) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            type(c_arrows), intent(in) :: arrows
            type(c_ptr), value :: layer
            integer(c_int32_t) :: status
        end function

        function transom_viewer_add_points(viewer, points, layer) bind(c) result(status)
            import
            type(c_ptr), value :: viewer
            type(c_points), intent(in) :: points
            type(c_ptr), value :: layer
            integer(c_int32_t) :: status
        end function
    end interface
end module
