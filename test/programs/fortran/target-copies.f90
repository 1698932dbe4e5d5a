! The private and reduction copies of targets are the same memory to the construct and to the code that fills and combines them.
! devices: multicore emulator
module limits
  implicit none
  integer, target :: low(5) = 43, scalar = 43, first(2) = [7, 8]
  integer, allocatable, target :: grown(:)
contains
  subroutine lower(to, given, n)
    integer :: to, n, i, seen(2)
    integer, target :: given(:), automatic(n)
    automatic = 43
    !$acc parallel loop reduction(min:low, scalar, grown, given, automatic) firstprivate(first)
    do i = 0, 1, 3
      low(i + 1) = min(low(i + 1), to)
      scalar = min(scalar, to)
      grown(i + 1) = min(grown(i + 1), to)
      given(i + 1) = min(given(i + 1), to)
      automatic(i + 1) = min(automatic(i + 1), to)
      first(2) = first(2) + first(1)
      seen = first
    end do
    if (any([low(1), scalar, grown(1), given(1), automatic(1)] /= to)) error stop 'reduction'
    if (any(seen /= [7, 15]) .or. first(2) /= 8 .or. low(2) /= 43) error stop 'firstprivate'
  end subroutine
end module

program target_copies
  use limits
  implicit none
  integer, target :: local(3) = 43
  grown = [43, 43]
  call lower(30, local, 4)
  print '(a)', 'PASS'
end program
