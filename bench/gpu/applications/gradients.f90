! Twenty steps of conjugate gradients, in `kernels` with array syntax. The host takes the scalars.
program main
  use bench
  implicit none
  real(dp), allocatable, dimension(:, :) :: b, x, r, p, q
  real(dp) :: rho, earlier, alpha, beta
  integer :: n, step
  n = 2000 + command_argument_count()
  allocate (b(n, n), x(n, n), r(n, n), q(n, n), p(0:n + 1, 0:n + 1))
  call fill(b, size(b), 0)
  p = 0
  !$acc data copyin(b, p) create(r, q) copyout(x)
  do while (bench_more())
    !$acc kernels
    x(:, :) = 0
    r(:, :) = b
    p(1:n, 1:n) = b
    rho = sum(r * r)
    !$acc end kernels
    do step = 1, 20
      !$acc kernels
      q(:, :) = 4.1_dp * p(1:n, 1:n) - p(0:n - 1, 1:n) - p(2:n + 1, 1:n) - p(1:n, 0:n - 1) - p(1:n, 2:n + 1)
      alpha = sum(p(1:n, 1:n) * q)
      !$acc end kernels
      alpha = rho / alpha
      earlier = rho
      !$acc kernels
      x(:, :) = x + alpha * p(1:n, 1:n)
      r(:, :) = r - alpha * q
      rho = sum(r * r)
      !$acc end kernels
      beta = rho / earlier
      !$acc kernels
      p(1:n, 1:n) = r + beta * p(1:n, 1:n)
      !$acc end kernels
    end do
  end do
  !$acc end data
  call bench_report('gradients', digest(x, size(x)))
end program
