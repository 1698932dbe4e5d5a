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
  case (8, 9, 10, 11)
    call use_masks()
  case (12, 13)
    call use_namelist()
  case (14)
    call set_member()
  end select
  print '(a)', 'finished'
contains
  pure function a_column(column) result(mask)
    integer, intent(in) :: column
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

  subroutine use_masks()
    real :: b(6, 6)
    integer :: i
    b = 0
    !$acc data copyin(a)
    !$acc kernels
    a(:, 2:) = 3
    !$acc end kernels
    if (which == 8) where (a_column(merge(1, 2, right))) b = a ! stale-read: the host reads 'a(1, 2)'
    if (which == 9) forall (i = 1:merge(1, 2, right)) b(i, i) = a(3, i) ! stale-read: the host reads 'a(3, 2)'
    where (a_column(1)) a = 5
    a([2, 4], 2) = 1
    !$acc update device(a(:, 1)) if(right .or. which /= 10)
    !$acc update device(a(4:4, 2)) if(right .or. which /= 11)
    !$acc serial copyout(sink)
    sink = a(6, 1) ! stale-read: the device reads 'a(6, 1)', but the host has a newer value
    sink = sink + a(4, 2) ! stale-read: the device reads 'a(4, 2)', but the host has a newer value
    !$acc end serial
    !$acc end data
  end subroutine

  subroutine use_namelist()
    real :: rate, limits(3)
    character(200) :: line
    namelist /settings/ rate, limits
    rate = 1
    limits = 1
    line = '&settings limits(2) = 4 /'
    !$acc data copyin(rate, limits)
    read (line, settings)
    !$acc update device(limits) if(right .or. which /= 12)
    !$acc serial present(rate)
    rate = rate + limits(1) + limits(2) ! stale-read: the device reads 'limits(2)', but the host has a newer value
    !$acc end serial
    !$acc update self(rate) if(right .or. which /= 13)
    write (line, settings) ! stale-read: the host reads 'rate', but the device has a newer value
    !$acc end data
  end subroutine

  subroutine set_member()
    type state
      real :: rate = 1, total = 0
    end type
    type(state) :: s
    !$acc data copyin(s)
    s%rate = 2
    !$acc update device(s%rate) if(right)
    !$acc serial
    s%total = s%rate ! stale-read: the device reads 's%rate' = Add 'update device(s%rate)'
    !$acc end serial
    !$acc end data
  end subroutine
end program
