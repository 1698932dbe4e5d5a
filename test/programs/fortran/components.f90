! Allocatable and pointer components that no clause names, private copies that have them, and automatic arrays that lanes share.
! devices: multicore emulator
module shapes
  implicit none
  type :: row
    integer, allocatable :: w(:)
  end type
  type :: mesh
    integer :: k = 0
    integer, allocatable :: a(:), never(:)
    integer, pointer :: p(:) => null()
    type(row) :: edge
    type(row), allocatable :: top, absent, rows(:)
  end type
contains
  subroutine mirror(n, a)
    !$acc routine vector
    integer :: n, a(n), t(2, n), i
    !$acc loop vector
    do i = 1, n
      t(:, i) = a(i)
    end do
    !$acc loop vector
    do i = 1, n
      a(i) = t(1, n + 1 - i) + t(2, n + 1 - i)
    end do
  end subroutine

  subroutine bump(this)
    class(mesh) :: this
    integer :: i
    !$acc parallel loop
    do i = 1, size(this%a)
      this%a(i) = this%a(i) + this%edge%w(i)
    end do
  end subroutine
end module

program components
  use shapes
  implicit none
  integer, parameter :: n = 70
  type(mesh) :: x
  type(mesh), allocatable :: y
  integer, target :: one(n), two(n)
  integer :: r(n), grid(n, 9), ramp(n), i, j, failures = 0
  ramp = [(i, i=1, n)]
  allocate (x%top, x%rows(3))
  x%a = ramp
  x%edge%w = 2 * ramp
  x%top%w = 3 * ramp
  do j = 1, 3
    x%rows(j)%w = j + ramp
  end do
  y = x

  !$acc parallel loop
  do i = 1, n
    y%a(i) = x%a(i) + x%edge%w(i) + y%top%w(i)
    if (x%k > 0) y%a(i) = x%absent%w(i) + x%never(i)
  end do
  call expect(all(y%a == 6 * ramp), 'implicit copies')

  !$acc enter data copyin(x%a)
  call bump(x)
  !$acc exit data copyout(x%a)
  call expect(all(x%a == 3 * ramp), 'a component that is present is the one that is used')

  !$acc parallel loop copyin(x%a(:5))
  do i = 1, 5
    x%a(i) = x%a(i) + 0
    r(i) = x%a(i)
  end do
  call expect(all(r(:5) == 3 * ramp(:5)), 'a section in a clause')

  one = 1
  two = 2
  x%p => one
  !$acc data copyin(one, two, x)
  !$acc serial
  r(1) = x%p(1)
  !$acc end serial
  !$acc serial
  x%p => two
  !$acc end serial
  !$acc serial
  r(2) = x%p(1)
  !$acc end serial
  !$acc end data
  call expect(r(1) == 1 .and. r(2) == 2, 'a pointer is attached until the device changes it')

  !$acc parallel num_gangs(9) firstprivate(x, y)
  !$acc loop gang
  do j = 1, 9
    x%top%w(1) = j
    grid(:, j) = x%top%w + x%rows(2)%w + y%rows(3)%w + size(x%a)
  end do
  !$acc end parallel
  call expect(all(grid(2:, 4) == 5 * ramp(2:) + 5 + n) .and. grid(1, 7) == 14 + n .and. x%top%w(1) == 3, 'firstprivate')

  !$acc parallel loop gang private(x)
  do j = 1, 9
    x%rows(3)%w(:) = j
    grid(:, j) = x%rows(3)%w + size(x%top%w)
  end do
  call expect(all(grid(n, :) == ramp(:9) + n) .and. x%rows(3)%w(1) == 4, 'private')

  grid = spread(ramp, 2, 9)
  !$acc parallel loop gang
  do j = 1, 9
    call mirror(n - j, grid(:, j))
  end do
  call expect(all(grid(1, :) == 2 * (n - ramp(:9))) .and. all(grid(n, :) == n), 'an automatic array in a vector routine')

  !$acc parallel loop gang worker num_gangs(2) num_workers(2)
  do j = 1, 9
    block
      integer :: t(n - j)
      !$acc loop vector
      do i = 1, n - j
        t(i) = i + j
      end do
      !$acc loop vector
      do i = 1, n - j
        grid(i, j) = t(n - j + 1 - i)
      end do
    end block
  end do
  call expect(all(grid(2, :) == n - 1), 'an automatic array in a loop')

  if (failures > 0) error stop
  print '(a)', 'PASS'
contains
  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) print *, 'FAIL ', what
    if (.not. holds) failures = failures + 1
  end subroutine
end program
