! Sections of one array that interleave, overlap or lie apart each have their own data actions.
module operations
  implicit none
  type point
    integer :: x, y
  end type
contains
  subroutine add_one(to, from)
    integer :: to(:), from(:), i
    !$acc parallel loop
    do i = 1, size(to)
      to(i) = from(i) + 1
    end do
  end subroutine

  subroutine add(to, left, right)
    integer, intent(out) :: to(:)
    integer, intent(in) :: left(:), right(:)
    !$acc kernels copyout(to) copyin(left, right)
    to = left + right
    !$acc end kernels
  end subroutine

  subroutine nested(to, from)
    integer :: to(:), from(:)
    !$acc data copyin(from)
    !$acc data copyout(to)
    call add_one(to, from)
    !$acc end data
    !$acc end data
  end subroutine

  subroutine lengths(to, points)
    integer :: to(:), i
    type(point), intent(in) :: points(:)
    !$acc parallel loop
    do i = 1, size(to)
      to(i) = points(i)%x + points(i)%y
    end do
  end subroutine
end module

program interleaved
  use operations
  use openacc
  implicit none
  integer, parameter :: n = 8
  type(point) :: q(n)
  integer :: m(n, n), v(2 * n), r(n), cube(4, 4, 4), i, probe
  logical :: separate

  probe = 0
  !$acc serial copyin(probe)
  probe = 1
  !$acc end serial
  separate = probe == 0

  q%x = 5; q%y = 0
  call add_one(q%y, q%x)
  if (any(q%y /= 6) .or. any(q%x /= 5)) error stop 'members'
  m = 0; m(4, :) = [(i, i=1, n)]
  call add_one(m(3, :), m(4, n:1:-1))
  if (any(m(3, :) /= [(n + 2 - i, i=1, n)]) .or. any(m(5:, :) /= 0)) error stop 'rows, backwards'
  v = [(i, i=1, 2 * n)]
  call add(r, v(1:n), v(5:n + 4))
  if (any(r /= [(2 * i + 4, i=1, n)])) error stop 'overlapping arguments'
  m = reshape([(i, i=1, n * n)], [n, n])
  call add(r, m(2, :), m(:, 3))
  if (any(r /= m(2, :) + m(:, 3))) error stop 'a row and a column'
  call nested(v(2 * n:1:-2), v(1::2))
  if (any(v(2 * n:1:-2) /= v(1::2) + 1)) error stop 'nested regions'
  cube = 1; cube(2, 1, :) = 7
  call nested(cube(4, :, 4), cube(2, 1, :))
  if (any(cube(4, :, 4) /= 8) .or. count(cube == 1) /= 56) error stop 'different dimensions'

  ! A row that is copied in does not come back with the one beside it.
  m = 1
  !$acc parallel loop copyin(m(1, :)) copy(m(2, :))
  do i = 1, n
    m(1, i) = 3
    m(2, i) = m(2, i) + m(1, i)
  end do
  if (any(m(2, :) /= 4) .or. any(m(1, :) /= merge(1, 3, separate))) error stop 'two rows in clauses'

  v = 1
  !$acc parallel loop copyin(v(1::2)) copyout(v(2::2))
  do i = 1, n
    v(2 * i - 1) = v(2 * i - 1) + 1
    v(2 * i) = i
  end do
  if (any(v(2::2) /= [(i, i=1, n)]) .or. any(v(1::2) /= merge(1, 2, separate))) error stop 'strides in clauses'

  q = point(1, 2)
  !$acc parallel loop copyin(q%x)
  do i = 1, n
    q(i)%x = 4
    q(i)%y = q(i)%y + q(i)%x
  end do
  if (any(q%y /= 6) .or. any(q%x /= merge(1, 4, separate))) error stop 'a member in a clause'
  q = point(1, 2)
  !$acc enter data copyin(q%x)
  call lengths(r, q)
  !$acc exit data delete(q%x)
  if (any(r /= 3)) error stop 'the other members'

  ! Each row has its own count.
  m = 1
  do i = n, 1, -1
    !$acc enter data copyin(m(i, :))
  end do
  call acc_copyin(m(5, :))
  !$acc kernels present(m)
  m = m + 1
  !$acc end kernels
  !$acc exit data copyout(m(2, :), m(5, :)) delete(m(3, :))
  if (separate .and. (any(m(2, :) /= 2) .or. count(m == 2) /= n)) error stop 'one row out'
  if (separate .and. (acc_is_present(m(2, :)) .or. .not. acc_is_present(m(5, :)))) error stop 'counts of rows'
  m(3, :) = 10
  call acc_copyin(m(2:3, :))
  m(4, ::2) = 20
  !$acc update device(m(4, ::2))
  !$acc exit data copyout(m)
  if (sum(m) /= 2 * (n * n - n - n / 2) + 10 * n + 10 * n) error stop 'all rows out'
  if (separate .and. acc_is_present(m(8, :))) error stop 'a row is left'

  ! Sections that lie apart, with work queued on the first when the second comes.
  v = 1
  !$acc data copy(v(1:2))
  !$acc serial async
  v(2) = 2
  !$acc end serial
  !$acc serial copy(v(15:16)) wait
  v(16) = v(1) + v(2) + v(15)
  v(1) = 9
  !$acc end serial
  !$acc end data
  if (v(1) /= 9 .or. v(2) /= 2 .or. v(16) /= 4 .or. any(v(3:15) /= 1)) error stop 'apart'

  v = 1
  !$acc data copy(v(1::2))
  !$acc serial copyout(zero: v(2::2))
  v(2) = v(1) + v(3)
  !$acc end serial
  !$acc end data
  if (any(v(1::2) /= 1) .or. v(2) /= 2 .or. (separate .and. any(v(4::2) /= 0))) error stop 'zero'
  print '(a)', 'PASS'
end program
