! The kernels of kernels.c in Fortran. Prints: name, ms per call, checksum.
module kernels
  implicit none
contains
  subroutine triad(n, a, b, c)
    integer, intent(in) :: n
    real(8) :: a(n), b(n), c(n)
    integer :: i
    !$acc parallel loop present(a, b, c)
    do i = 1, n
      a(i) = b(i) + 0.4d0 * c(i)
    end do
  end subroutine

  real(8) function dot(n, b, c) result(total)
    integer, intent(in) :: n
    real(8) :: b(n), c(n)
    integer :: i
    total = 0
    !$acc parallel loop reduction(+:total) present(b, c)
    do i = 1, n
      total = total + b(i) * c(i)
    end do
  end function

  real(8) function jacobi(m, next, u) result(change)
    integer, intent(in) :: m
    real(8) :: next(m, m), u(m, m), v
    integer :: i, j
    change = 0
    !$acc parallel loop collapse(2) private(v) reduction(max:change) present(next, u)
    do i = 2, m - 1
      do j = 2, m - 1
        v = 0.25d0 * (u(j, i - 1) + u(j, i + 1) + u(j - 1, i) + u(j + 1, i))
        next(j, i) = v
        change = max(change, abs(v - u(j, i)))
      end do
    end do
  end function

  subroutine matvec(m, y, a, x)
    integer, intent(in) :: m
    real(8) :: y(m), a(m, m), x(m), total
    integer :: i, j
    !$acc parallel loop gang private(total) present(y, a, x)
    do i = 1, m
      total = 0
      !$acc loop vector reduction(+:total)
      do j = 1, m
        total = total + a(j, i) * x(j)
      end do
      y(i) = total
    end do
  end subroutine

  subroutine matrix_product(m, c, a, b)
    integer, intent(in) :: m
    real(8) :: c(m, m), a(m, m), b(m, m), total
    integer :: i, j, k
    !$acc parallel loop collapse(2) private(total) present(c, a, b)
    do i = 1, m
      do j = 1, m
        total = 0
        do k = 1, m
          total = total + a(k, i) * b(j, k)
        end do
        c(j, i) = total
      end do
    end do
  end subroutine

  real(8) function pull(dx)
    !$acc routine seq
    real(8), intent(in) :: dx
    real(8) :: r2
    r2 = dx * dx + 0.01d0
    pull = dx / (r2 * sqrt(r2))
  end function

  subroutine nbody(n, force, x)
    integer, intent(in) :: n
    real(8) :: force(n), x(n), total
    integer :: i, j
    !$acc parallel loop private(total) present(force, x)
    do i = 1, n
      total = 0
      do j = 1, n
        total = total + pull(x(j) - x(i))
      end do
      force(i) = total
    end do
  end subroutine
end module

program timing
  use kernels
  implicit none
  integer, parameter :: m = 8192, n = m * m
  character(8), parameter :: names(7) = [character(8) :: "triad", "dot", "jacobi", "matvec", "matmul", "nbody", "launch"]
  integer, parameter :: repeats(7) = [20, 20, 20, 20, 3, 3, 2000], checked(7) = [1000, 0, m + 1000, 1000, 1000, 1000, 1000]
  real(8), allocatable :: a(:), b(:), c(:)
  real(8) :: checksum
  integer(8) :: start, finish, rate
  integer :: i, kernel, turn

  allocate (a(n), b(n), c(n))
  do i = 1, n
    a(i) = 0
    b(i) = mod(i - 1, 1013) * 1d-3
    c(i) = mod(i - 1, 127) * 1d-2
  end do
  !$acc data copyin(a, b, c)
  do kernel = 1, size(names)
    checksum = 0
    do turn = 0, repeats(kernel)
      if (turn == 1) call system_clock(start, rate)
      select case (kernel)
      case (1); call triad(n, a, b, c)
      case (2); checksum = dot(n, b, c)
      case (3); checksum = jacobi(m, a, b)
      case (4); call matvec(m, a, b, c)
      case (5); call matrix_product(2048, a, b, c)
      case (6); call nbody(65536, a, b)
      case (7); call triad(1024, a, b, c)
      end select
    end do
    call system_clock(finish)
    !$acc update self(a(1:16384))
    if (checked(kernel) > 0) checksum = checksum + a(checked(kernel))
    print "(a8, f11.4, 1x, g0.10)", names(kernel), 1d3 * (finish - start) / rate / repeats(kernel), checksum
  end do
  !$acc end data
end program
