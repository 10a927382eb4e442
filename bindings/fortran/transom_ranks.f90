! Viewers that span MPI ranks. Compile this file and transom_ranks.c with the program's own MPI.
!
!     call viewer%create(bridge, comm=transom_mpi(MPI_COMM_WORLD))
!
! Fortran does not let a module have the name of its function.
module transom_ranks
    use, intrinsic :: iso_c_binding, only: c_int64_t
    use mpi_f08, only: MPI_Comm
    use transom, only: transom_communicator
    implicit none
    private
    public :: transom_mpi

    !> For a viewer's `comm`, from a communicator of `mpi_f08` or an integer one of `mpi`. The
    !> viewer duplicates it, so it need only exist until the viewer has been made.
    interface transom_mpi
        module procedure from_type, from_integer
    end interface

    interface
        subroutine transom_fortran_mpi(handle, communicator) bind(c)
            import
            integer(c_int64_t), value :: handle
            type(transom_communicator), intent(out) :: communicator
        end subroutine
    end interface

contains

    type(transom_communicator) function from_type(comm) result(communicator)
        type(MPI_Comm), intent(in) :: comm
        call transom_fortran_mpi(int(comm%MPI_VAL, c_int64_t), communicator)
    end function

    type(transom_communicator) function from_integer(comm) result(communicator)
        integer, intent(in) :: comm
        call transom_fortran_mpi(int(comm, c_int64_t), communicator)
    end function
end module
