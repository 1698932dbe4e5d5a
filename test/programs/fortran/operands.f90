! What data clauses can name, and `declare` and `routine` in all their places.
! devices: host emulator
module fields
  implicit none
  real :: scale = 2
  real, allocatable :: table(:)
  !$acc declare copyin(scale) create(table)
  type mesh
    integer :: n
    real :: corner(0:3)
    real, allocatable :: cells(:, :)
    real, pointer :: view(:) => null()
  end type
contains
  subroutine check(number, holds)
    integer, intent(in) :: number
    logical, intent(in) :: holds
    if (holds) return
    print *, "FAIL", number
    stop 1
  end subroutine

  pure real function lookup(i)
    !$acc routine seq
    integer, intent(in) :: i
    lookup = scale * table(i)
  end function

  subroutine fill_row(row, n, start)
    !$acc routine vector
    integer, value :: n, start
    real :: row(n)
    integer :: i
    !$acc loop vector
    do i = 1, n
      row(i) = start + i
    end do
  end subroutine

  subroutine shift(a, by, weights)
    real :: a(-1:)
    real, optional :: by, weights(:)
    integer :: i
    !$acc parallel loop copy(a(0:)) copyin(by, weights)
    do i = 0, ubound(a, 1)
      if (present(by)) a(i) = a(i) + by
      if (present(weights)) a(i) = a(i) * weights(i + 1)
    end do
  end subroutine

  subroutine last_column(a, n, text)
    integer :: n, i
    real :: a(n, 0:*)
    character(*) :: text
    !$acc parallel loop copy(a(:, 1:1), text)
    do i = 1, n
      a(i, 1) = -i
      text(i:i) = "+"
    end do
  end subroutine

  subroutine smooth(a, n, early)
    integer :: n, i
    real :: a(n), work(n)
    real, allocatable :: more(:)
    logical :: early
    !$acc declare copy(a) create(work, more)
    allocate (more(n))
    !$acc parallel loop present(a, work, more)
    do i = 1, n
      work(i) = a(i)
      more(i) = 1
    end do
    !$acc parallel loop present(a, work, more)
    do i = 1, n
      a(i) = work(n + 1 - i) + more(i)
    end do
    if (early) return
    !$acc kernels present(a)
    a = 0
    !$acc end kernels
  end subroutine
end module

real function cubed(x)
  !$acc routine seq
  cubed = x**3
end function

program operands
  use fields, fetch => lookup
  implicit none
  real :: a(6), grid(3, 2), total, offsets(2)
  real, target :: pool(8)
  real, pointer :: p(:)
  real, external :: cubed
  !$acc routine(cubed) seq
  integer :: i, j, counts(2)
  character(4) :: text
  type(mesh) :: m, meshes(2)
  common /shared/ total, counts
  common /constants/ offsets
  !$acc declare create(/constants/)

  table = [1, 2, 3]
  table = [table, 4., 5., 6.]
  offsets = [10, 20]
  !$acc update device(table, /constants/)
  !$acc parallel loop copyout(a)
  do i = 1, 6
    a(i) = fetch(i) + cubed(real(i)) + offsets(2)
  end do
  call check(1, a(1) == 23 .and. a(6) == 248)
  deallocate (table)
  allocate (table(2:3), source=7.)
  !$acc update device(table(3:3))
  !$acc serial copyout(a(2:2))
  a(2) = fetch(3) + lbound(table, 1)
  !$acc end serial
  call check(2, a(1) == 23 .and. a(2) == 16)

  total = 1
  counts = [2, 3]
  !$acc parallel num_gangs(1) copy(/shared/)
  total = total + counts(1)
  counts(2) = 9
  !$acc end parallel
  !$acc parallel num_gangs(2) firstprivate(/shared/)
  total = -1
  counts = -1
  !$acc end parallel
  call check(3, total == 3 .and. all(counts == [2, 9]))

  a = 1
  call shift(a)
  call shift(a, 2.)
  call shift(a, weights=[1., 2., 3., 4., 5.])
  call check(4, all(a == [1, 3, 6, 9, 12, 15]))
  text = "----"
  grid = 0
  call last_column(grid, 3, text)
  call last_column([1., 2.], 1, "-")
  call smooth(a, 6, .true.)
  call check(5, all(grid(:, 2) == [-1, -2, -3]) .and. text == "+++-" .and. all(a == [16, 13, 10, 7, 4, 2]))

  pool = 1
  p(0:) => pool(3:6)
  m%n = 3
  m%corner = [1, 2, 3, 4]
  m%view => pool(7:8)
  allocate (m%cells(3, 0:1), meshes(2)%cells(2, 2))
  !$acc enter data copyin(m) create(m%cells) copyin(m%view)
  !$acc parallel loop gang present(m) copy(p(1:2))
  do j = 0, 1
    call fill_row(m%cells(:, j), m%n, nint(m%corner(j + 2)))
    m%view(j + 1) = 5 + j
    p(j + 1) = 8
  end do
  !$acc update self(m%cells(:, 1:1))
  call check(6, all(m%cells(:, 1) == [5, 6, 7]))
  !$acc exit data copyout(m%cells, m%view)
  !$acc exit data delete(m)
  call check(7, all(m%cells(:, 0) == [4, 5, 6]) .and. all(pool == [1, 1, 1, 8, 8, 1, 5, 6]))

  i = 2
  meshes(i)%corner = 0
  !$acc data copyin(meshes) copyout(meshes(i)%cells)
  !$acc kernels
  meshes(i)%cells = 3
  meshes(i)%corner = 4
  !$acc end kernels
  !$acc update self(meshes(i)%corner(1:2))
  !$acc end data
  call check(8, all(meshes(2)%cells == 3) .and. all(meshes(2)%corner(1:2) == 4))

  associate (column => grid(:, 1))
    !$acc data copy(column)
    !$acc host_data use_device(column)
    call on_device(column, 3)
    !$acc end host_data
    !$acc end data
  end associate
  call check(9, all(grid(:, 1) == [1, 2, 3]))
  print "(a)", "PASS"
contains
  subroutine on_device(x, n)
    integer :: n, k
    real :: x(n)
    !$acc parallel loop deviceptr(x)
    do k = 1, n
      x(k) = k
    end do
  end subroutine
end program
