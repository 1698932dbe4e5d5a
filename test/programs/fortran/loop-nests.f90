! The shapes of loop that compute constructs hold, with branches and atomics in them.
! devices: host multicore emulator
program loop_nests
  implicit none
  integer, parameter :: n = 12
  integer :: a(n), m(n, n), first(n), i, j, k, t, total, tickets(n), next
  integer(8) :: wide, seen
  integer, external :: acc_get_default_async
  real :: biggest, scratch(3)

  m = 0
  !$acc parallel loop collapse(2) copy(m)
  do j = n, 1, -2
    do i = 1, n
      if (i > j) cycle
      m(i, j) = i
    end do
  end do
  call check(1, sum(m(:, 4)) == 10 .and. sum(m(:, 3)) == 0)

  !$acc parallel loop collapse(force:2) private(t) copyout(m)
  do j = 1, n
    t = 100 * j
    do i = 1, n
      m(i, j) = t + i
    end do
  end do
  call check(2, m(3, 7) == 703)

  ! The inner variables are private without a clause, and keep their values after their loops.
  !$acc parallel loop gang vector copyin(m) copyout(first, a)
  do j = 1, n
    do i = 1, n
      if (mod(m(i, j), 7) == 0) exit
    end do
    first(j) = i
    do k = 1, j
      a(j) = k
    end do
    a(j) = a(j) + k
  end do
  call check(3, all(first(:4) == [5, 3, 1, 6]) .and. all(a == [(2 * j + 1, j = 1, n)]))

  !$acc parallel loop gang copyin(m) copyout(a)
  do j = 1, n
    a(j) = 0
    !$acc loop seq
    do i = 1, n
      if (i == j .and. j > 2) goto 10
      a(j) = a(j) + 1
    end do
    a(j) = -1
10  continue
  end do
  call check(4, all(a(:4) == [-1, -1, 2, 3]))

  do t = 1, 2
    !$acc kernels
    !$acc loop independent
    do j = 1, n
      !$acc loop independent private(i, j)
      do i = 1, n
        m(i, j) = i - j + t
      end do
    end do
    !$acc end kernels
  end do
  call check(5, m(1, 5) == -2)

  total = 0
  biggest = 0
  !$acc parallel loop reduction(+:total) private(scratch)
  do concurrent (j = 1:n, i = 1:n:3, i /= j)
    scratch = [i, j, 1]
    total = total + nint(scratch(3))
  end do
  !$acc kernels
  do concurrent (i = 1:n) local(t) reduce(max:biggest)
    t = i * (n - i)
    biggest = max(biggest, real(t))
  end do
  !$acc end kernels
  call check(6, total == 44 .and. biggest == 36)

  !$acc parallel loop copyout(a) private(k)
  do wide = 1, n
    k = 0
    do while (2**k < wide)
      k = k + 1
    end do
    block
      integer :: pair(2)
      pair = [k, -k]
      select case (k)
      case (0:2)
        a(wide) = pair(1)
      case default
        a(wide) = pair(2)
      end select
    end block
  end do
  call check(7, all(a(:9) == [0, 1, 2, 2, -3, -3, -3, -3, -4]))

  next = 0
  biggest = 0
  tickets = 0
  !$acc parallel loop copy(next, biggest, tickets) private(seen)
  do i = 1, n
    !$acc atomic capture
    next = next + 1
    seen = next
    !$acc end atomic
    tickets(seen) = 1
    !$acc atomic
    biggest = max(real(i), 2.5, biggest)
  end do
  call check(8, next == n .and. all(tickets == 1) .and. biggest == n)
  call acc_set_default_async(3)
  call check(9, acc_get_default_async() == 3)
  call check_local_text()
  print "(a)", "PASS"
contains
  subroutine check_local_text()
    character(3) :: copy = "abc"
    integer :: places(2)
    call mark(copy, places)
    call check(10, all(places == [3, 3]) .and. copy == "abc")
  end subroutine

  subroutine mark(text, places)
    character(*) :: text
    integer :: places(2), m
    do concurrent (m = 1:2) local_init(text)
      text(m:m) = "x"
      places(m) = index(text, "c")
    end do
  end subroutine

  subroutine check(number, holds)
    integer, intent(in) :: number
    logical, intent(in) :: holds
    if (holds) return
    print *, "FAIL", number
    stop 1
  end subroutine
end program
