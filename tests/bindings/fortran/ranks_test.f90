! On two ranks, each of which has one row of an image.
program ranks_test
    use checks
    use transom_ranks
    use mpi_f08
    implicit none
    integer, parameter :: greys(3, 2) = reshape([40, 80, 120, 160, 200, 240], [3, 2])
    type(transom_bridge) :: bridge
    type(transom_viewer) :: early
    type(MPI_Comm) :: reversed
    integer :: rank

    call bridge%create()
    call early%create(bridge, headless=.true., comm=old_world(), stat=stat, errmsg=errmsg)
    call expect_error("MPI is not running")

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call draw(old_world(), rank == 0)
    call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, reversed)
    call draw(transom_mpi(reversed), rank == 1)
    call bridge%destroy()
    call MPI_Finalize()

contains

    type(transom_communicator) function old_world()
        use mpi, only: world => MPI_COMM_WORLD
        old_world = transom_mpi(world)
    end function

    subroutine draw(comm, gets_pictures)
        type(transom_communicator), intent(in) :: comm
        logical, intent(in) :: gets_pictures
        type(transom_viewer) :: viewer
        type(transom_array) :: row
        type(transom_frame) :: frame
        integer, allocatable :: rgba(:, :, :)
        call open_viewer(viewer, bridge, comm)
        call row%create(bridge, "row", [3, 1], 0)
        call viewer%image(row, colormap="grey", range=[0d0, 255d0], &
            box=real([0, rank, 3, rank + 1], kind(0d0)))
        call frame%begin(bridge)
        call frame%copy(row, greys(:, rank + 1:rank + 1))
        call frame%publish()
        if (gets_pictures) then
            call expect(shows(viewer, greys), "both ranks' rows")
        else
            call viewer%capture(rgba)
            call expect(size(rgba) == 0, "no picture on the other rank")
        end if
        call viewer%destroy()
        call row%destroy()
    end subroutine
end program
