! Mistakes with whole arrays and structures, in the form of mistakes.f90.
program arrays
  implicit none
  type grid
    real, allocatable :: mass(:)
  end type
  real :: a(6, 6), sink, first(3), second
  common /shared/ first, second
  integer :: which
  logical :: right
  character(8) :: text

  call get_command_argument(1, text)
  read (text, *) which
  right = command_argument_count() > 1
  a = 1
  select case (which)
  case (0, 1, 2)
    !$acc data copyin(a)
    !$acc kernels
    a(:, 2:) = 3
    !$acc end kernels
    if (which == 0) sink = sum(a, mask=a_column(merge(1, 2, right)) .and. .true.) ! stale-read: the host reads 'a'
    if (which == 1) sink = sum(pack(a, a_column(merge(1, 2, right)))) ! stale-read: the host reads 'a(1, 2)'
    if (which == 2) call read_one(a(3, :), merge(1, 4, right))
    !$acc end data
  case (3)
    call write_row()
  case (4)
    call copy_structure()
  case (5)
    call leave_member()
  case (6)
    call overrun(merge(4, 5, right), 4)
  case (7)
    call set_common()
  end select
  print '(a)', 'finished'
contains
  function a_column(column) result(mask)
    integer :: column
    logical :: mask(6, 6)
    mask = .false.
    mask(:, column) = .true.
  end function

  subroutine read_one(row, at)
    real :: row(6)
    integer :: at
    sink = row(at) ! stale-read: the host reads 'row(4)', but the device has a newer value = Add 'update self(a)' before the call
  end subroutine

  subroutine fill(row)
    real :: row(6)
    row = 5
  end subroutine

  subroutine write_row()
    !$acc data copyin(a)
    call fill(a(2, :))
    !$acc update device(a) if(right)
    !$acc serial copyout(sink)
    sink = a(1, 3) + a(2, 3) ! stale-read: the device reads 'a(2, 3)', but the host has a newer value
    !$acc end serial
    !$acc end data
  end subroutine

  subroutine copy_structure()
    type(grid) :: old, new
    allocate (old%mass(4), source=1.)
    !$acc data copyin(old, old%mass)
    !$acc kernels
    old%mass = 2
    !$acc end kernels
    !$acc update self(old%mass) if(right)
    new = old ! stale-read: the host reads 'old%mass', but the device has a newer value
    !$acc end data
  end subroutine

  subroutine leave_member()
    type(grid) :: local
    allocate (local%mass(4))
    !$acc enter data create(local%mass)
    !$acc exit data delete(local%mass) if(right)
  end subroutine ! dangling-data: 'local%mass' is freed while it is on the device

  subroutine overrun(last, n)
    integer :: last, n, i, k
    real :: work(n)
    !$acc parallel loop private(work) copy(a)
    do i = 1, 6
      do k = 1, last
        work(k) = k ! out-of-bounds: the device writes 'work(5)', past the end of 'work'
      end do
      a(i, 1) = work(2)
    end do
  end subroutine

  subroutine set_common()
    second = 1
    !$acc data copyin(/shared/)
    second = 2
    !$acc update device(second) if(right)
    !$acc serial present(second) copyout(sink)
    sink = second ! stale-read: the device reads 'second' = Add 'update device(second)'
    !$acc end serial
    !$acc end data
  end subroutine
end program
