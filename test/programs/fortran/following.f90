! What the device copy follows: a declared allocatable through calls, a section with a stride, and a captured value.
module state
  implicit none
  real, allocatable :: current(:), previous(:)
  !$acc declare create(current, previous)
contains
  subroutine resize(a, n)
    real, allocatable :: a(:)
    integer, intent(in) :: n
    if (allocated(a)) deallocate (a)
    if (n > 0) allocate (a(n))
  end subroutine
end module

program following
  use state
  implicit none
  call allocations
  call strides
  call captures
  print "(a)", "PASS"
contains
  subroutine allocations
    real, allocatable :: plain(:)
    real :: total
    logical :: any_left
    integer :: n, i

    do n = 3, 300, 99
      call resize(current, n)
      !$acc parallel loop present(current)
      do i = 1, n
        current(i) = i + size(current)
      end do
      !$acc update self(current)
      if (current(n) /= 2 * n) stop 1
    end do
    call move_alloc(current, previous)
    previous = 0
    !$acc update self(previous)
    if (previous(1) /= 301) stop 2

    allocate (plain(5), source=2.0)
    call move_alloc(plain, previous)
    !$acc update device(previous)
    !$acc serial copyout(total)
    total = sum(previous)
    !$acc end serial
    if (total /= 10) stop 3

    call move_alloc(previous, plain)
    call resize(current, 4)
    call resize(current, 0)
    !$acc serial copyout(any_left)
    any_left = allocated(current) .or. allocated(previous)
    !$acc end serial
    if (any_left) stop 4
  end subroutine

  subroutine strides
    integer :: a(10, 4), step
    ! For a local variable, this does nothing.
    !$acc declare link(a)
    a = 0
    step = -3
    !$acc data copyin(a)
    !$acc kernels
    a = 1
    !$acc end kernels
    !$acc update self(a(1:9:2, 2), a(10:1:step, 3:4))
    !$acc end data
    if (sum(a) /= 13 .or. a(2, 2) /= 0 .or. a(7, 4) /= 1) stop 5
  end subroutine

  subroutine captures
    integer :: count, mine, taken(100), i
    real :: seen
    count = 0
    taken = 0
    !$acc parallel loop copy(count, taken) private(mine)
    do i = 1, 100
      !$acc atomic capture
      mine = count
      count = mine + 1
      !$acc end atomic
      taken(mine + 1) = 1
    end do
    if (count /= 100 .or. any(taken /= 1)) stop 6

    !$acc serial copy(count) copyout(seen)
    !$acc atomic capture
    count = 7
    seen = count
    !$acc end atomic
    !$acc atomic capture
    seen = count
    count = seen * seen
    !$acc end atomic
    !$acc end serial
    if (count /= 49 .or. seen /= 7) stop 7
  end subroutine
end program
