! What the compiler may do to a loop only with a proof. Each case prints what a serial build does.
module state
  implicit none
  integer, parameter :: size = 64
  type cell
    integer :: x, y, rest(3)
  end type
  type outcome
    integer :: a(2 * size), grid(size, size), scalars(4)
    integer(8) :: count
    real(8) :: total
    logical :: found
  end type
contains
  pure integer function add(x, y)
    !$acc routine seq
    integer, intent(in) :: x, y
    add = mod(x + y, 1000)
  end function

  subroutine spill(run)
    !$acc routine seq
    integer :: run(2)
    run(2) = run(1) + 1
  end subroutine

  subroutine twice(x, y)
    !$acc routine seq
    integer, intent(in) :: x
    integer, intent(out) :: y
    y = 2 * x
  end subroutine
end module

module cases
  use state
  implicit none
contains
  subroutine run(which, out)
    integer, intent(in) :: which
    type(outcome), intent(out) :: out
    integer, target :: a(2 * size), t
    integer :: grid(size, size), i, j, n, u, v, shared(size), first
    integer(1) :: byte
    integer(8) :: wide, count
    integer(16) :: vast
    real(8) :: total, reals(size)
    logical :: found
    integer, pointer :: p(:), q
    type(cell) :: cells(size)
    equivalence (shared(5), first)
    a = [(mod(37 * i, 101) - 20, i = 1, 2 * size)]
    grid = reshape([(mod(i * i, 13), i = 1, size * size)], shape(grid))
    reals = [(mod(5 * i, 16) - 7.25d0, i = 1, size)]
    cells = [(cell(i, -i, [1, 2, 3]), i = 1, size)]
    shared = 1
    n = size; t = 5; u = 0; v = 0; byte = 0; count = 0; total = 1; found = .false.
    select case (which)
    case (1)
      !$acc parallel loop
      do i = 1, n
        t = t + a(i)
        total = max(total, reals(i))
        found = found .or. a(i) == 17
      end do
    case (2)
      !$acc parallel loop
      do i = 1, n
        if (a(i) > t) t = a(i)
        if (a(i) == 17) u = 3
        if (reals(i) < total) total = reals(i)
      end do
    case (3)
      !$acc parallel loop
      do i = 1, n
        t = add(t, a(i) + 500)
      end do
    case (4)
      !$acc parallel loop
      do i = 1, n
        t = t + reals(i)
      end do
    case (5)
      !$acc kernels
      do i = 1, n
        t = add(t, a(i) + 500)
      end do
      !$acc end kernels
    case (6)
      !$acc kernels
      do i = 1, n
        t = int(t + a(i), 1)
      end do
      !$acc end kernels
    case (7)
      !$acc kernels
      do i = 1, n
        total = real(total + reals(i) + 0.1d0, 4)
      end do
      !$acc end kernels
    case (8)
      !$acc kernels
      do i = 1, n
        if (a(i) > t) t = a(i)
        u = ieor(u, a(i))
        found = found .neqv. a(i) > 0
        total = min(total, reals(i), -reals(i))
      end do
      !$acc end kernels
    case (9)
      !$acc kernels
      do i = 1, n
        if (a(i) > t) then
          t = a(i)
          u = i
        end if
      end do
      !$acc end kernels
    case (10)
      q => t
      !$acc kernels
      do i = 1, n
        a(i) = t
        q = i
      end do
      !$acc end kernels
    case (11)
      q => a(7)
      !$acc kernels copy(a)
      do i = 1, n
        a(i) = a(i) + q
      end do
      !$acc end kernels
    case (12)
      p => a(2:)
      !$acc kernels copy(a)
      do i = 1, n
        p(i) = a(i) + 1
      end do
      !$acc end kernels
    case (13)
      !$acc kernels
      associate (seventh => a(7))
        do i = 1, n
          a(i) = a(i) + seventh
        end do
      end associate
      !$acc end kernels
    case (14)
      !$acc kernels
      do i = 1, n
        call spill(a(i))
      end do
      !$acc end kernels
    case (15)
      !$acc kernels
      do i = 1, n
        call twice(a(i), grid(i, 1))
      end do
      !$acc end kernels
    case (16)
      !$acc kernels
      do i = 2, n
        call twice(grid(i - 1, 1), u)
        grid(i, 1) = mod(u + i, 97)
      end do
      !$acc end kernels
    case (17)
      !$acc kernels
      do i = 2, n
        cells(i)%x = cells(i - 1)%y + cells(i)%rest(2)
      end do
      !$acc end kernels
    case (18)
      !$acc kernels
      do i = 2, n
        cells(i) = cells(i - 1)
        cells(i)%x = cells(i)%x + 1
      end do
      !$acc end kernels
    case (19)
      !$acc kernels
      do j = 2, n
        grid(:, j) = grid(:, j - 1) + 1
      end do
      !$acc end kernels
    case (20)
      !$acc kernels
      do j = 1, n
        do i = 1, n
          grid(i, j) = grid(i, j) + grid(j, i)
        end do
      end do
      !$acc end kernels
    case (21)
      a(1) = n
      !$acc kernels
      do i = 1, a(1)
        a(i) = 2
      end do
      !$acc end kernels
    case (22)
      a(n) = n
      !$acc parallel
      do i = 1, a(n)
        a(i) = 2
      end do
      !$acc end parallel
    case (23)
      a(n) = n
      !$acc parallel loop auto
      do i = 1, a(n)
        a(i) = 2
      end do
    case (24)
      !$acc kernels loop tile(4, 4)
      do j = 1, n
        do i = 1, n
          grid(i, j) = t
          t = t + 1
        end do
      end do
    case (25)
      !$acc parallel loop reduction(+:count)
      do wide = -7 * 2_8**60, 6 * 2_8**60, 2_8**60
        count = count + mod(wide, 1009_8)
      end do
    case (26)
      !$acc parallel loop reduction(+:count)
      do wide = huge(wide) - n, huge(wide) - 1
        count = count + mod(wide, 1009_8)
      end do
    case (27)
      !$acc parallel loop reduction(+:count)
      do vast = 2_16**70 + n, 2_16**70, -1
        count = count + int(vast - 2_16**70, 8)
      end do
    case (28)
      !$acc kernels
      do byte = -120_1, 120_1, 7_1
        count = count + byte
      end do
      u = byte
      !$acc end kernels
    case (29)
      !$acc parallel loop reduction(+:count)
      do i = -2000000000, 1000000000, 1000000000
        count = count + i / 7
      end do
    case (30)
      !$acc kernels
      do i = 1, n
        shared(i) = shared(i) + first
      end do
      !$acc end kernels
    end select
    out = outcome(a, grid, [t + byte, u, v, sum(cells%x * cells%y + shared)], count, total, found)
  end subroutine
end module

program proofs
  use cases
  implicit none
  type(outcome) :: got
  integer :: which
  do which = 1, 30
    call run(which, got)
    print '(i2, 7(1x, i0), 1x, es23.16, 1x, l1)', which, weighed(got%a), weighed([got%grid]), got%scalars, got%count, &
      got%total, got%found
  end do
contains
  integer(8) function weighed(values)
    integer :: values(:), i
    weighed = sum([(int(values(i), 8) * i, i = 1, ubound(values, 1))])
  end function
end program
