! An assignment in a compute construct gives an allocatable the shape and bounds of its value.
! devices: multicore emulator
module stock
  implicit none
  integer, allocatable :: declared(:)
  !$acc declare create(declared)
  type shelf
    real, allocatable :: weights(:, :)
  end type
end module

program reallocation
  use stock
  implicit none
  integer, allocatable :: a(:), c(:), d(:), one
  integer :: b(-2:97), n, i, step
  real :: grid(3, 4)
  real, allocatable :: turned(:, :), squared(:, :), sums(:)
  type(shelf) :: shelves(2)
  b = [(i, i=1, 100)]
  grid = 2
  allocate (a(10))
  !$acc kernels copyout(shelves(2)%weights)
  a = b(1:5)
  c = 2 * b
  d = b
  one = 7
  shelves(2)%weights = sqrt(2 * grid(:, 2:))
  !$acc end kernels
  if (size(a) /= 5 .or. any(a /= b(1:5)) .or. any(c /= 2 * b) .or. one /= 7) error stop 'shapes'
  if (lbound(c, 1) /= 1 .or. lbound(d, 1) /= -2 .or. d(97) /= 100) error stop 'bounds'
  if (any(shape(shelves(2)%weights) /= 3) .or. any(shelves(2)%weights /= 2)) error stop 'a component'

  !$acc kernels copyin(shelves(2)%weights)
  turned = transpose(shelves(2)%weights(:2, :))
  squared = matmul(turned, transpose(turned))
  sums = sum(squared(2:, :), 1) + 1
  !$acc end kernels
  if (any(shape(turned) /= [3, 2]) .or. size(sums) /= 3 .or. any(sums /= 17)) error stop 'transformations'

  do n = 3, 0, -1
    !$acc serial copyout(a) async
    a = b(1:n) + 1
    declared = a
    !$acc end serial
  end do
  !$acc wait
  if (size(a) /= 0 .or. size(declared) /= 0) error stop 'queued'
  !$acc parallel num_gangs(1)
  declared = [4, 5, 6]
  !$acc end parallel
  !$acc update self(declared)
  if (any(declared /= [4, 5, 6])) error stop 'declare'

  ! These need no reallocation, so they may be anywhere.
  !$acc data copy(c, d)
  !$acc kernels
  do step = 1, 3
    d = c + 1
    if (step > 100) a = c
    c = cshift(d, 1)
  end do
  !$acc end kernels
  !$acc end data
  if (lbound(d, 1) /= -2 .or. any(c /= cshift(2 * b, 3) + 3)) error stop 'the same shape'
  print '(a)', 'PASS'
end program
