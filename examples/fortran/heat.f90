! The heat equation on a plate that a moving torch warms. Each MPI rank has a band of its rows.
!
!     mpiexec -n 4 heat_fortran            runs until its window is closed
!     mpiexec -n 4 heat_fortran heat.png   makes 1000 steps with no window, and saves the last
!
! With no display it saves heat.png.
program heat
    use, intrinsic :: iso_fortran_env, only: real64
    use mpi_f08
    use transom
    use transom_ranks
    implicit none
    integer, parameter :: nx = 192, ny = 128, headless_steps = 1000
    !> The plate is 1.5 wide and 1 high.
    real(real64), parameter :: cell = 1.0_real64 / ny
    !> With a halo of one cell, which is zero at the plate's edge.
    real(real64), allocatable :: t(:, :)
    integer :: rank, ranks, first, last, step
    character(4096) :: picture
    character(32) :: caption
    logical :: is_headless
    type(transom_bridge) :: bridge
    type(transom_array) :: temperature
    type(transom_viewer) :: viewer
    type(transom_slider) :: power

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)
    if (ranks > ny) error stop "heat_fortran has 128 rows; give it no more ranks than that"
    first = rank * ny / ranks + 1
    last = (rank + 1) * ny / ranks
    allocate (t(0:nx + 1, first - 1:last + 1), source=0.0_real64)

    call bridge%create()
    call temperature%create(bridge, "temperature", [nx, last - first + 1], mold=0.0_real64)
    if (command_argument_count() > 0) then
        call get_command_argument(1, picture)
        call viewer%create(bridge, headless=.true., axes=.true., comm=transom_mpi(MPI_COMM_WORLD))
    else
        picture = "heat.png"
        call viewer%create(bridge, "heat", axes=.true., comm=transom_mpi(MPI_COMM_WORLD))
    end if
    call viewer%image(temperature, colormap="inferno", box=cell * [0, first - 1, nx, last])
    call viewer%set_camera(up=[0d0, 1d0, 0d0])
    call power%create(viewer, "power", 1d0, 0d0, 4d0)

    is_headless = viewer%is_headless()
    step = 0
    do while (viewer%is_open())
        step = step + 1
        call exchange_halos()
        call advance(power%get())
        if (is_headless .and. step == headless_steps) exit
        if (bridge%wants_frame()) call show()
    end do
    if (is_headless) then
        call show()
        call viewer%screenshot(picture)
    end if

    call power%destroy()
    call viewer%destroy()
    call temperature%destroy()
    call bridge%destroy()
    call MPI_Finalize()

contains

    subroutine show()
        type(transom_frame) :: frame
        call frame%begin(bridge)
        call frame%copy(temperature, t(1:nx, first:last))
        write (caption, "(a, i0)") "step ", step
        call viewer%set_caption(caption)
        call frame%publish()
    end subroutine

    subroutine exchange_halos()
        integer :: below, above
        below = merge(rank - 1, MPI_PROC_NULL, rank > 0)
        above = merge(rank + 1, MPI_PROC_NULL, rank < ranks - 1)
        call MPI_Sendrecv(t(:, last), nx + 2, MPI_REAL8, above, 0, t(:, first - 1), nx + 2, &
            MPI_REAL8, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
        call MPI_Sendrecv(t(:, first), nx + 2, MPI_REAL8, below, 0, t(:, last + 1), nx + 2, &
            MPI_REAL8, above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    end subroutine

    !> One explicit step, which is stable up to a rate of a quarter.
    subroutine advance(strength)
        real(real64), intent(in) :: strength
        real(real64), parameter :: rate = 0.1_real64, radius = 0.03_real64
        real(real64) :: torch(2), distance
        integer :: i, j
        t(1:nx, first:last) = (1 - 4 * rate) * t(1:nx, first:last) + rate * ( &
            t(0:nx - 1, first:last) + t(2:nx + 1, first:last) + &
            t(1:nx, first - 1:last - 1) + t(1:nx, first + 1:last + 1))
        torch = [0.75 + 0.5 * cos(step / 180d0), 0.5 + 0.3 * sin(step / 90d0)]
        do j = first, last
            do i = 1, nx
                distance = hypot((i - 0.5) * cell - torch(1), (j - 0.5) * cell - torch(2))
                t(i, j) = t(i, j) + strength * max(0d0, 1 - distance / radius)
            end do
        end do
    end subroutine
end program
