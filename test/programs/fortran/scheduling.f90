! Loops and array statements in kernels, which the compiler must judge for itself. Each runs on the host, then on the device.
! devices: multicore emulator
module tables
  implicit none
  integer :: shared(80)
  !$acc declare create(shared)
contains
  pure integer function previous(i)
    !$acc routine seq
    integer, intent(in) :: i
    previous = shared(i - 1)
  end function

  subroutine carry(pair)
    !$acc routine seq
    integer :: pair(2)
    pair(2) = pair(2) + pair(1)
  end subroutine

  pure integer function second_of(pair)
    !$acc routine seq
    integer, intent(in) :: pair(2)
    second_of = pair(2)
  end function

  subroutine in_common(a, n, device)
    integer :: a(80), n, i, low(40), high(40), both(80), apart(40), t, total
    logical :: device
    common /block/ low, high, apart, t, total
    equivalence(both(1), low(1))
    both = a
    total = 0
    !$acc kernels if(device) copy(/block/)
    do i = 1, n
      high(i) = both(39 + i) + 1
    end do
    do i = 1, n
      t = low(n + 1 - i)
      apart(i) = t
      total = total + t
    end do
    !$acc end kernels
    a = [high(:38) + apart(:38), low, t, total]
  end subroutine

  subroutine through_host(a, n, device)
    integer :: a(80), n, i, work(n), first(41), second(40)
    logical :: device
    equivalence(first(2), second(1))
    work = a(:n)
    first = a(:41)
    call shift
    a = [work, second]
  contains
    subroutine shift
      !$acc kernels if(device)
      do i = 1, n
        second(i) = first(i) + 1
      end do
      do i = 2, n
        work(i) = work(i - 1) + a(i)
      end do
      !$acc end kernels
    end subroutine
  end subroutine
end module

program scheduling
  use tables
  implicit none
  integer, parameter :: cases = 40
  type :: holder
    integer, pointer :: p(:)
    integer :: own(80)
  end type
  integer :: which, failures = 0
  do which = 1, cases
    if (all(outcome(which, .true., 40) == outcome(which, .false., 40))) cycle
    print *, 'FAIL', which
    failures = failures + 1
  end do
  if (failures > 0) error stop
  print '(a)', 'PASS'
contains
  subroutine through_targets(x, y, n, device)
    integer, target :: x(:), y(:)
    integer :: n, i
    logical :: device
    !$acc kernels if(device)
    do i = 1, n
      y(i) = x(i) + 1
    end do
    !$acc end kernels
  end subroutine

  pure integer function behind(h, i)
    !$acc routine seq
    type(holder), intent(in) :: h
    integer, intent(in) :: i
    behind = h%p(max(i - 2, 1))
  end function

  subroutine last_value(a, n, seen, device)
    integer :: a(80), n, seen, i
    integer, target :: t
    integer, pointer :: view
    logical :: device
    t = 0
    view => t
    !$acc kernels if(device)
    do i = 1, n
      t = a(i) + i
      a(i) = t
    end do
    !$acc end kernels
    seen = view
  end subroutine

  function outcome(which, device, n)
    integer :: which, n, i, j, t, u, order(n), first(80), second(79)
    logical :: device, found
    integer, target :: a(80), b(80), grid(n, n)
    integer, pointer :: p(:), shifted(:), flat(:)
    integer, allocatable :: outcome(:)
    character(80) :: text
    type(holder) :: h
    equivalence(first(2), second(1))
    a = [(mod(i * 7, 11) - 3, i=1, 80)]
    b = [(mod(i, 5), i=1, 80)]
    order = [(mod(i * 3, 10) + 1, i=1, n)]
    grid = reshape([(mod(i * i, 13), i=1, n * n)], [n, n])
    first = a
    shared = a
    h%own = a
    text = repeat('abcde', 16)
    p => a
    shifted => a(2:)
    flat(1:n * n) => grid
    h%p => a(2:)
    t = 5
    u = 0
    found = .false.
    !$acc update device(shared) if(device)
    !$acc data copy(a, b, grid, h) if(device)
    !$acc data copy(h%p) if(device)
    select case (which)
    case (1)
      !$acc kernels if(device)
      do i = 2, n
        a(i) = a(i - 1) + 1
      end do
      !$acc end kernels
    case (2)
      !$acc kernels if(device)
      do i = 1, n
        shifted(i) = p(i) + 1
      end do
      !$acc end kernels
    case (3)
      !$acc kernels if(device)
      do i = 1, n
        shifted(i) = a(i) + 1
      end do
      !$acc end kernels
    case (4)
      !$acc kernels if(device)
      do i = 1, n
        h%p(i) = a(i) + h%own(i)
      end do
      !$acc end kernels
    case (5)
      !$acc kernels if(device)
      do i = 1, n
        second(i) = first(i) + 1
      end do
      !$acc end kernels
    case (6)
      !$acc kernels if(device)
      do i = 2, n
        grid(1, i) = flat((i - 2) * n + 1) + 1
      end do
      !$acc end kernels
    case (7)
      !$acc kernels if(device)
      associate (later => a(2:))
        do i = 1, n
          later(i) = a(i) + 1
        end do
      end associate
      !$acc end kernels
    case (8)
      !$acc kernels if(device)
      do i = 2, n
        shared(i) = previous(i) + 1
      end do
      !$acc end kernels
    case (9)
      !$acc kernels if(device)
      do i = 1, n
        call carry(a(i))
      end do
      !$acc end kernels
    case (10)
      !$acc kernels if(device)
      do i = 1, n
        a(i) = second_of(a(i)) + 1
      end do
      !$acc end kernels
    case (11)
      !$acc kernels if(device)
      do i = 1, n
        a(order(i)) = i
      end do
      !$acc end kernels
    case (12)
      !$acc kernels if(device)
      do j = 2, n
        grid(:, j) = grid(:, j - 1) + 1
      end do
      !$acc end kernels
    case (13)
      !$acc kernels if(device)
      do j = 1, n - 2
        a(j:j + 2) = j
      end do
      !$acc end kernels
    case (14)
      !$acc kernels if(device)
      do j = 1, n
        grid(:, j) = grid(j, :) + 1
      end do
      !$acc end kernels
    case (15)
      !$acc kernels if(device)
      do j = 1, n
        a(j) = sum(a(:n)) / 50
      end do
      !$acc end kernels
    case (16)
      !$acc kernels if(device)
      do i = 2, n
        text(i:i) = text(i - 1:i - 1)
      end do
      !$acc end kernels
    case (17)
      !$acc kernels if(device)
      do i = 1, n
        if (a(i) > 5) t = i
        found = found .or. a(i) == 7
      end do
      !$acc end kernels
    case (18)
      !$acc kernels if(device)
      do i = 1, n
        t = a(i) + i
        b(i) = t
      end do
      u = i
      !$acc end kernels
    case (19)
      !$acc kernels if(device)
      do j = 1, n
        do i = 1, j
          t = t + grid(i, j)
          u = max(u, grid(i, j) + j)
        end do
      end do
      t = t + i
      !$acc end kernels
    case (20)
      !$acc kernels if(device)
      do i = 1, n
        if (a(i) < 0) cycle
        u = u + 1
        b(u) = i
      end do
      !$acc end kernels
    case (21)
      !$acc kernels if(device)
      do i = 1, n
        if (a(i) > 6) exit
        b(i) = -1
      end do
      t = i
      !$acc end kernels
    case (22)
      !$acc kernels if(device)
      a(2:) = a(:79)
      b = b(80:1:-1)
      a = a + a(78)
      b = b - sum(b)
      !$acc end kernels
    case (23)
      !$acc kernels if(device)
      shifted = p(:79) + 1
      a(order(:10)) = a(10:1:-1) + order(:10)
      grid = transpose(grid)
      !$acc end kernels
    case (24)
      !$acc kernels if(device)
      t = maxval(a)
      where (b > 2) a = t
      t = count(a == t)
      b(:t) = 0
      !$acc end kernels
    case (25)
      !$acc kernels if(device)
      do j = 1, 3
        b(2:79) = a(:78) + a(3:)
        a = mod(b, 50)
      end do
      !$acc end kernels
    case (26)
      !$acc kernels if(device)
      if (sum(a) > 0) then
        a = a(80:1:-1) + b
      else
        a = 0
      end if
      !$acc end kernels
    case (27)
      !$acc kernels if(device)
      forall (i=2:n) a(i) = a(i - 1) + 1
      forall (i=1:n, j=1:n) grid(i, j) = grid(j, i) + i
      !$acc end kernels
    case (28)
      !$acc kernels if(device)
      do concurrent(i=1:n) local(u)
        u = a(i)
        b(i) = u * u
      end do
      !$acc end kernels
    case (29)
      !$acc kernels if(device)
      do i = n, 2, -1
        h%own(i - 1) = h%own(i) + 1
      end do
      !$acc end kernels
    case (30)
      call through_targets(a, a(2:), n, device)
    case (31)
      !$acc kernels if(device)
      if (a(80) < 50) a = a + 100
      if (t > 0) b = b + b(79)
      if (u > 0) then
        grid = 0
      else if (n > 3) then
        do i = 1, n
          u = u + i
        end do
      end if
      !$acc end kernels
    case (32)
      !$acc kernels if(device)
      do j = 1, t - 2
        b(2:n) = a(n:2:-1) + j
        if (j > 1) then
          a(:n) = a(n:1:-1) + b(:n)
          u = u + a(3)
        end if
      end do
      t = j
      !$acc end kernels
    case (33)
      !$acc kernels if(device)
      do while (a(5) < 30)
        u = 0
        do i = 1, n
          b(i) = a(n + 1 - i)
          u = max(u, b(i))
        end do
        if (u > 25) exit
        if (u < 0) error stop
        a(:n) = b(:n) + u
      end do
      !$acc end kernels
    case (34)
      !$acc kernels if(device)
      do j = n, 30, -4
        select case (mod(j, 3))
        case (0)
          grid(:, j - 1) = grid(:, j) + j
        case (1)
          cycle
        end select
        a(:n) = a(:n) + grid(n:1:-1, j - 1)
      end do
      !$acc end kernels
    case (35)
      !$acc kernels if(device)
      p => b(2:)
      do i = 1, n
        p(i) = i
      end do
      !$acc end kernels
    case (36)
      !$acc kernels if(device)
      do i = 1, n
        a(i) = behind(h, i) + 1
      end do
      !$acc end kernels
    case (37)
      call last_value(a, n, t, device)
    case (38)
      !$acc kernels if(device)
      do j = 1, 3
        block
          integer, allocatable :: work(:)
          allocate (work(n))
          work(:) = a(:n) + j
          a(:n) = work(n:1:-1)
        end block
      end do
      !$acc end kernels
    case (39)
      call in_common(first, n, device)
    case (40)
      call through_host(first, n, device)
    end select
    !$acc end data
    !$acc end data
    !$acc update self(shared) if(device)
    outcome = [a, b, grid, first, shared, h%own, t, u, merge(1, 0, found), (ichar(text(i:i)), i=1, 80)]
  end function
end program
