! What `use mpi` means when no module file that we can read is found: the MPI library's own header.
module mpi
  implicit none
  include 'mpif.h'
end module
