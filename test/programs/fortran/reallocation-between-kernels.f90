! In `kernels`, an assignment may reallocate wherever it stands, though only the device knows whether it runs.
! devices: host multicore emulator
module helpers
  implicit none
  integer, allocatable :: kept(:)
contains
  subroutine bump(x)
    !$acc routine seq
    integer :: x
    x = x + 1
  end subroutine

  subroutine append(list, extra, wanted)
    integer, allocatable, intent(inout) :: list(:)
    integer, intent(in) :: extra(:)
    logical, intent(in) :: wanted
    !$acc kernels
    if (wanted) list = [list, extra]
    !$acc end kernels
  end subroutine
end module

program between
  use helpers
  implicit none
  integer, allocatable :: a(:), c(:), d(:), never(:), one
  integer, allocatable, target :: grid(:, :)
  character(:), allocatable :: word
  integer :: b(-2:97), i, n, step, total
  b = [(i, i=1, 100)]

  allocate (a(10), source=0)
  !$acc kernels
  a(1) = 4
  if (a(1) > 3) c = 2 * b
  if (a(1) > 9) never = b
  if (a(1) == 4) d = b
  !$acc end kernels
  if (size(c) /= 100 .or. any(c /= 2 * b) .or. allocated(never)) error stop 'under a condition'
  if (lbound(d, 1) /= -2 .or. any(d /= b)) error stop 'bounds'

  n = 2
  !$acc kernels copy(a)
  call bump(n)
  a = b(1:n)
  total = sum(a)
  a = b(:n + 2) + total
  c = a
  !$acc end kernels
  if (total /= 15 .or. size(a) /= 8 .or. any(c /= b(:5) + 15)) error stop 'after a call, and twice'

  !$acc kernels async(1)
  do step = 1, 4
    kept = b(1:step * 10)
    a = a(2:)
    do i = 1, size(kept)
      kept(i) = kept(i) + size(a)
    end do
  end do
  !$acc end kernels
  !$acc wait
  if (any(kept /= b(1:40) + 4) .or. any(a /= b(2:5) + 15)) error stop 'in a loop'

  word = 'ab'
  !$acc kernels copyout(grid)
  step = 0
  do while (step < 3)
    step = step + 1
    grid = reshape(b(1:step * 6), [step, 6])
  end do
  select case (step)
  case (3)
    one = grid(3, 6)
    word = word//'cde'
  end select
  !$acc end kernels
  if (any(shape(grid) /= [3, 6]) .or. one /= b(18) .or. word /= 'abcde' .or. len(word) /= 5) error stop 'other forms'

  call append(a, b(1:3), .true.)
  call append(a, b, .false.)
  if (size(a) /= 7 .or. any(a(5:) /= b(1:3))) error stop 'a dummy'

  !$acc kernels
  a(1) = 0
  c = pack(b, mod(b, 7) == a(1))
  !$acc end kernels
  if (size(c) /= 14 .or. c(14) /= 98) error stop 'a shape that the data decides'
  print '(a)', 'PASS'
end program
