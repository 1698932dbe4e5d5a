! Automatic arrays that no usual stack holds, which are given back at every way out.
! devices: host emulator
program large_locals
  implicit none
  integer :: round
  do round = 1, 3
    if (total(3000000, round == 2) /= 3000000) stop 1
  end do
  print "(a)", "PASS"
contains
  integer function total(n, early)
    integer, intent(in) :: n
    logical, intent(in) :: early
    integer(8) :: work(0:n - 1)
    character(n / 1000000) :: words(n)
    integer :: i
    words = "x"
    !$acc parallel loop copyout(work)
    do i = 0, n - 1
      work(i) = 1
    end do
    total = sum(work)
    if (early) return
    block
      real :: more(n, 2)
      ! Its copy comes back before it is freed.
      !$acc declare copyout(more)
      more = 0.5
      if (words(n) /= "x" .or. more(n, 1) + more(1, 2) /= 1) total = 0
    end block
  end function
end program
