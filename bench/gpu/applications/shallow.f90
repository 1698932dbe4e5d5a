! A step of the shallow-water equations on components of a derived type, in `kernels`, with its time step found first.
module ocean
  use bench, only: dp
  implicit none
  type state
    real(dp), allocatable, dimension(:, :) :: h, u, v
  end type
  real(dp), parameter :: gravity = 9.81_dp
contains
  subroutine advance(now, next, nx, ny)
    type(state), intent(in) :: now
    type(state), intent(inout) :: next
    integer, intent(in) :: nx, ny
    real(dp) :: fastest, dt
    integer :: i, j
    !$acc kernels present(now)
    fastest = maxval(abs(now%u) + abs(now%v) + sqrt(gravity * now%h))
    !$acc end kernels
    dt = 0.4_dp / fastest
    !$acc kernels present(now, next)
    do j = 2, ny - 1
      do i = 2, nx - 1
        next%h(i, j) = now%h(i, j) - dt * (now%h(i + 1, j) * now%u(i + 1, j) - now%h(i - 1, j) * now%u(i - 1, j) &
                                           + now%h(i, j + 1) * now%v(i, j + 1) - now%h(i, j - 1) * now%v(i, j - 1))
        next%u(i, j) = now%u(i, j) - dt * gravity * (now%h(i + 1, j) - now%h(i - 1, j))
        next%v(i, j) = now%v(i, j) - dt * gravity * (now%h(i, j + 1) - now%h(i, j - 1))
      end do
    end do
    next%h(1, :) = next%h(nx - 1, :)
    next%h(nx, :) = next%h(2, :)
    next%h(:, 1) = next%h(:, 2)
    next%h(:, ny) = next%h(:, ny - 1)
    !$acc end kernels
  end subroutine
end module

program main
  use bench
  use ocean
  implicit none
  type(state) :: now, next
  integer :: n
  n = 4000 + command_argument_count()
  allocate (now%h(n, n), now%u(n, n), now%v(n, n))
  allocate (next%h(n, n), next%u(n, n), next%v(n, n), source=0.0_dp)
  call fill(now%h, n * n, 0)
  call fill(now%u, n * n, 1)
  call fill(now%v, n * n, 2)
  !$acc enter data copyin(now, next)
  !$acc enter data copyin(now%h, now%u, now%v, next%h, next%u, next%v)
  do while (bench_more())
    call advance(now, next, n, n)
  end do
  !$acc update self(next%h, next%u, next%v)
  call bench_report('shallow', digest(next%h, n * n) + digest(next%u, n * n) + digest(next%v, n * n))
end program
