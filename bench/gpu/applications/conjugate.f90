! Twenty steps of conjugate gradients on a plane, with module arrays. The host needs two sums in each step.
module solver
  use bench, only: dp
  implicit none
  integer :: n
  real(dp), allocatable, dimension(:, :) :: b, x, r, p, w
contains
  subroutine solve()
    real(dp) :: rr, pw, next, alpha, beta
    integer :: i, j, step
    rr = 0
    !$acc parallel loop collapse(2) reduction(+:rr) default(present)
    do j = 1, n
      do i = 1, n
        x(i, j) = 0
        r(i, j) = b(i, j)
        p(i, j) = b(i, j)
        rr = rr + b(i, j)**2
      end do
    end do
    do step = 1, 20
      pw = 0
      !$acc parallel loop collapse(2) reduction(+:pw) default(present)
      do j = 1, n
        do i = 1, n
          w(i, j) = 4.1_dp * p(i, j) - p(i - 1, j) - p(i + 1, j) - p(i, j - 1) - p(i, j + 1)
          pw = pw + p(i, j) * w(i, j)
        end do
      end do
      alpha = rr / pw
      next = 0
      !$acc parallel loop collapse(2) reduction(+:next) default(present)
      do j = 1, n
        do i = 1, n
          x(i, j) = x(i, j) + alpha * p(i, j)
          r(i, j) = r(i, j) - alpha * w(i, j)
          next = next + r(i, j)**2
        end do
      end do
      beta = next / rr
      rr = next
      !$acc kernels default(present)
      p(1:n, 1:n) = r + beta * p(1:n, 1:n)
      !$acc end kernels
    end do
  end subroutine
end module

program main
  use bench
  use solver
  implicit none
  n = 2000 + command_argument_count()
  allocate (b(n, n), x(n, n), r(n, n), w(n, n), p(0:n + 1, 0:n + 1), source=0.0_dp)
  call fill(b, n * n, 0)
  !$acc data copyin(b, p) create(r, w) copyout(x)
  do while (bench_more())
    call solve()
  end do
  !$acc end data
  call bench_report('conjugate', digest(x, n * n))
end program
