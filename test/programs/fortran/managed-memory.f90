! What is allocated needs no clause. flags: -gpu=mem:managed
module grids
  type block
    real, allocatable :: v(:)
    real, pointer :: next(:) => null()
  end type
  real, allocatable :: weights(:)
  !$acc declare create(weights)
contains
  real function weight(i)
    !$acc routine seq
    weight = weights(i)
  end function
end module

program managed
  use grids
  type(block), allocatable :: blocks(:)
  allocate (blocks(3), weights(4))
  weights = [1, 2, 3, 4]
  do k = 1, 3
    blocks(k)%v = [0, 0, 0, 0]
    allocate (blocks(k)%next(4), source=10. * k)
  end do
  !$acc parallel loop collapse(2) default(present)
  do k = 1, 3
    do i = 1, 4
      blocks(k)%v(i) = blocks(k)%next(i) + weight(i)
    end do
  end do
  if (any(blocks(3)%v /= [31, 32, 33, 34])) stop 1
  deallocate (blocks, weights)
  print *, 'PASS'
end program
