! Reactions in each cell, by Runge-Kutta steps whose number varies, with array syntax and an array-valued function in a routine.
module kinetics
  use bench, only: dp
  implicit none
  integer, parameter :: species = 6
  real(dp), parameter :: activation(species) = [1.0_dp, 1.5_dp, 0.5_dp, 2.0_dp, 0.8_dp, 1.2_dp]
contains
  pure function rates(y, k)
    !$acc routine seq
    real(dp), intent(in) :: y(species), k(species)
    real(dp) :: rates(species), flow(species)
    flow = k * y * cshift(y, 1)
    rates = cshift(flow, -1) - flow
  end function

  pure subroutine react(y, temperature)
    !$acc routine seq
    real(dp), intent(inout) :: y(species)
    real(dp), intent(in) :: temperature
    real(dp) :: k(species), half(species), dt
    integer :: steps, step
    k = exp(-activation / temperature)
    steps = 20 + int(20 * maxval(k))
    dt = 1.0_dp / steps
    do step = 1, steps
      half = y + 0.5_dp * dt * rates(y, k)
      y = y + dt * rates(half, k)
    end do
  end subroutine
end module

program main
  use bench
  use kinetics
  implicit none
  real(dp), allocatable :: before(:, :), after(:, :), temperature(:)
  real(dp) :: y(species)
  integer :: n, c
  n = 4000000
  allocate (before(n, species), after(n, species), temperature(n))
  call fill(before, size(before), 0)
  call fill(temperature, n, 1)
  !$acc data copyin(before, temperature) copyout(after)
  do while (bench_more())
    !$acc parallel loop private(y)
    do c = 1, n
      y = before(c, :)
      call react(y, 1 + temperature(c))
      after(c, :) = y
    end do
  end do
  !$acc end data
  call bench_report('chemistry', digest(after, size(after)))
end program
