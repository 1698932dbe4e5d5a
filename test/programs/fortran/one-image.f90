! Coarrays, in a program that runs as one image.
program one_image
  implicit none
  type cell
    integer :: value
    real, allocatable :: row(:)[:]
  end type
  real, allocatable :: field(:)[:]
  integer, codimension[2, *] :: counts(3)
  type(cell) :: box
  integer :: status, right, i
  real :: total[*]

  right = mod(this_image(), num_images()) + 1
  allocate (field(0:5)[*], box%row(2)[0:*])
  !$acc parallel loop copyout(field)
  do i = 0, 5
    field(i) = i
  end do
  status = -1
  sync all (stat=status)
  field(0:1)[right] = field(4:5)
  sync images (*)
  if (status /= 0 .or. any(field /= [4, 5, 2, 3, 4, 5])) stop 1

  total = sum(field)
  status = -1
  call co_sum(total, stat=status)
  call co_broadcast(total, 1)
  counts = 0
  critical
    counts(2)[1, 1] = counts(2)[1, 1] + 1
  end critical
  box%row(:)[0] = total[1]
  if (status /= 0 .or. any(counts /= [0, 1, 0]) .or. any(box%row /= 23)) stop 2
  print "(a)", "PASS"
end program
