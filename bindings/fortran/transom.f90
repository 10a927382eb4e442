! Transom for Fortran 2008. A compiler cannot read another's .mod files, so compile this file with
! your program. It includes its parts from the folder beside it. docs/fortran.md teaches it.
!
! Arrays are column-major: a(nx, ny) is an image nx wide, and positions(3, n) are n points.
!
! A call that can fail takes `stat` and `errmsg`, as `allocate` does. Without `stat`, a failure
! prints its cause and stops the program.
!
! The types are handles, as MPI's are: a copy names the same object, which is destroyed once. Each
! `handle` is the C interface's, for what this module leaves out.
include "transom/c_interface.f90"
include "transom/calls.f90"
include "transom/bridges.f90"
include "transom/arrays.f90"
include "transom/frames.f90"
include "transom/layers.f90"
include "transom/viewers.f90"

module transom
    use transom_c_interface, only: transom_communicator, transom_ok, transom_invalid_argument, &
        transom_failed, transom_out_of_host_memory
    use transom_bridges, only: transom_bridge
    use transom_arrays, only: transom_array
    use transom_frames, only: transom_frame
    use transom_viewers, only: transom_viewer, transom_slider, transom_recording
    implicit none
end module
