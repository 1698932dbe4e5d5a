! What an internal procedure uses of its host follows the clauses of the construct that calls it.
! devices: host multicore emulator
subroutine bake(loaves, sizes, n, spare, separate)
  implicit none
  integer :: n, loaves(n), sizes(0:), i, j, total, scratch(2), work, unused(1000)
  integer, optional :: spare(:)
  logical :: separate, burnt
  integer, save :: rounds(2) = 0
  integer, allocatable :: crusts(:)
  character(4) :: mark
  crusts = [(i, i=1, n)]
  mark = 'abcd'

  !$acc parallel loop copy(loaves)
  do i = 1, n
    call rise(i)
  end do
  if (any(loaves /= crusts + sizes(:n - 1))) error stop 'explicit'
  !$acc kernels
  do i = 1, n
    call flatten
  end do
  !$acc end kernels
  if (any(loaves /= -crusts) .or. rounds(2) /= 1) error stop 'implicit'
  !$acc serial copyin(loaves)
  call rise(1)
  !$acc end serial
  if (loaves(1) /= merge(-1, 1 + sizes(0), separate)) error stop 'copyin'

  total = 0
  scratch = 7
  work = 7
  !$acc parallel loop reduction(+:total) private(scratch, work)
  do i = 1, n
    call weigh
  end do
  if (total /= 3 * sum(crusts) .or. any(scratch /= 7) .or. work /= 7) error stop 'private and reduction'
  !$acc serial firstprivate(total) copyout(work)
  i = 1
  call weigh
  work = total
  !$acc end serial
  if (total /= 3 * sum(crusts) .or. work /= total + 3) error stop 'firstprivate'

  total = 0
  !$acc serial
  call count_one
  call count_one
  !$acc end serial
  burnt = .false.
  !$acc parallel loop
  do i = 1, n
    call count_one
    call inspect
  end do
  if (total /= n + 2 .or. .not. burnt) error stop 'results in scalars'
  total = 1
  !$acc parallel
  !$acc loop gang
  do i = 1, n
    !$acc loop vector
    do j = 1, 3
      call tally
    end do
  end do
  !$acc end parallel
  if (total /= 1 + 3 * sum(crusts)) error stop 'a reduction in no clause'
  total = -1
  !$acc parallel loop
  do i = 1, n
    call measure
  end do
  if (total /= maxval(crusts(:n))) error stop 'a maximum in no clause'
contains
  subroutine rise(k)
    !$acc routine seq
    integer, value :: k
    loaves(k) = crusts(k) + sizes(k - 1)
    if (present(spare)) loaves(k) = loaves(k) + spare(k)
  end subroutine
  subroutine flatten
    loaves(i) = -crust()
    if (i == 1 .and. mark(2:2) == 'b') rounds(2) = 1
  end subroutine
  integer function crust()
    crust = crusts(i)
  end function
  subroutine weigh
    do j = 1, 2
      scratch(j) = j * crust()
    end do
    work = sum(scratch)
    total = total + work
  end subroutine
  subroutine count_one
    !$acc atomic
    total = total + 1
  end subroutine
  subroutine tally
    total = total + crust()
  end subroutine
  subroutine measure
    if (total < crust()) total = crust()
  end subroutine
  subroutine inspect
    if (i == 3) burnt = .true.
  end subroutine
  subroutine on_the_host
    unused = 0
  end subroutine
end subroutine

program main
  implicit none
  interface
    subroutine bake(loaves, sizes, n, spare, separate)
      integer :: n, loaves(n), sizes(0:)
      integer, optional :: spare(:)
      logical :: separate
    end subroutine
  end interface
  type oven
    integer :: heat = 5
    integer, allocatable :: trays(:)
  end type
  integer, parameter :: n = 40
  integer :: loaves(n), sizes(2 * n) = 3, i, step, probe
  integer, allocatable :: grown(:)
  integer, pointer :: chosen(:)
  type(oven) :: big
  integer :: batch(2)
  common /bakery/ batch
  probe = 0
  !$acc serial copyin(probe)
  probe = 1
  !$acc end serial
  call bake(loaves, sizes(::2), n, separate=probe == 0)

  allocate (grown(n), chosen(n), big%trays(n), source=0)
  batch = 1
  do step = 1, 2
    !$acc parallel loop
    do i = 1, n
      call grow
    end do
  end do
  if (any(grown /= 3 * sizes(:n)) .or. any(chosen /= 6) .or. any(big%trays /= 2)) error stop 'the main program'
  !$acc data copyout(sizes)
  call fill
  !$acc end data
  if (any(sizes /= 8)) error stop 'a construct in an internal procedure'
  print '(a)', 'PASS'
contains
  subroutine grow
    grown(i) = grown(i) + step * sizes(i)
    chosen(i) = big%heat + batch(2)
    big%trays(i) = step
  end subroutine
  subroutine fill
    !$acc parallel loop
    do i = 1, 2 * n
      call put
    end do
  end subroutine
  subroutine put
    sizes(i) = 8
  end subroutine
end program
