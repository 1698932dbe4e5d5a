! Each case is a mistake if `right` is false, and a right program if not. A comment gives the report that its line gets.
program mistakes
  implicit none
  type grid
    real, allocatable :: mass(:, :)
  end type
  type(grid) :: g
  real :: a(0:7, 4), row(8), sink
  integer :: which, i, j
  logical :: right
  character(8) :: text

  call get_command_argument(1, text)
  read (text, *) which
  right = command_argument_count() > 1
  a = 1
  allocate (g%mass(8, 4), source=2.)
  select case (which)
  case (0)
    !$acc data copyin(g, g%mass)
    !$acc kernels
    g%mass = 3
    !$acc end kernels
    !$acc update self(g%mass) if(right)
    sink = g%mass(2, 3) ! stale-read: the host reads 'g%mass(2, 3)', but the device has a newer value
    !$acc end data
  case (1)
    !$acc data copyin(a)
    !$acc kernels
    a = 3
    !$acc end kernels
    !$acc update self(a) if(right)
    write (text, '(f4.1)') a(:0, 1) ! stale-read: the host reads 'a
    !$acc end data
  case (2)
    !$acc parallel loop gang copy(a) create(row) if(.not. right)
    do j = 1, 4
      if (j > 0) row(1) = j ! race: one gang writes 'row(1)' while another
      a(0, j) = 1
    end do
  case (3)
    i = merge(0, -1, right)
    !$acc serial copyin(a) copyout(sink)
    sink = a(i, 1) ! out-of-bounds: the device reads 'a(-1, 1)', before the start of 'a'
    !$acc end serial
  case (4)
    !$acc enter data copyin(g%mass)
    !$acc exit data delete(g%mass) if(right)
    deallocate (g%mass) ! dangling-data: 'g%mass' is freed while it is on the device
  case (5)
    !$acc serial copyout(row) ! unwritten-read: this brings back 'row(8)', which nothing wrote on the device
    row(:merge(8, 7, right)) = 1
    !$acc end serial
    sink = row(8)
  case (7)
    !$acc serial create(row) copyout(sink)
    call through_cray_pointer(8, loc(row), right, sink)
    !$acc end serial
  case (6)
    !$acc enter data copyin(g%mass)
    !$acc enter data copyin(g) if(.not. right)
    !$acc serial copyout(sink)
    sink = g%mass(1, 1) ! host-memory: no directive has attached 'g%mass'
    !$acc end serial
    !$acc exit data delete(g%mass, g)
  case (8)
    call leave_scope()
  end select
  print '(a)', 'finished'
contains
  subroutine through_cray_pointer(n, address, sets, total)
    !$acc routine seq
    integer :: n
    integer(8) :: address
    logical :: sets
    real :: work(n), total
    pointer(start, work)
    start = address
    if (sets) work(2) = 1
    total = work(2) ! unwritten-read: the device reads 'work(2)'
  end subroutine

  subroutine leave_scope()
    real :: local(4)
    !$acc enter data create(local)
    !$acc exit data delete(local) if(right)
  end subroutine ! dangling-data: 'local' goes out of scope while it is on the device
end program
