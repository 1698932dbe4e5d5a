! The statistics of each level of a flow: two means and a covariance, by a reduction within each gang.
module statistics
  use bench, only: dp
  implicit none
contains
  subroutine average(u, w, profile)
    real(dp), intent(in) :: u(0:, 0:, :), w(0:, 0:, :)
    real(dp), intent(out) :: profile(:, :)
    real(dp) :: u_sum, w_sum, flux
    integer :: i, j, k, nx, ny
    nx = size(u, 1) - 2
    ny = size(u, 2) - 2
    !$acc parallel loop gang default(present) private(u_sum, w_sum, flux)
    do k = 1, size(u, 3)
      u_sum = 0
      w_sum = 0
      flux = 0
      !$acc loop vector collapse(2) reduction(+:u_sum, w_sum, flux)
      do j = 1, ny
        do i = 1, nx
          u_sum = u_sum + u(i, j, k)
          w_sum = w_sum + w(i, j, k)
          flux = flux + 0.5_dp * (u(i - 1, j, k) + u(i, j, k)) * w(i, j, k)
        end do
      end do
      profile(k, 1) = u_sum / (nx * ny)
      profile(k, 2) = w_sum / (nx * ny)
      profile(k, 3) = flux / (nx * ny)
    end do
  end subroutine
end module

program main
  use bench
  use statistics
  implicit none
  real(dp), allocatable :: u(:, :, :), w(:, :, :), profile(:, :)
  integer :: n, nz
  n = 384 + command_argument_count(); nz = 256
  allocate (u(0:n + 1, 0:n + 1, nz), w(0:n + 1, 0:n + 1, nz), profile(nz, 3))
  call fill(u, size(u), 0)
  call fill(w, size(w), 1)
  !$acc data copyin(u, w) copyout(profile)
  do while (bench_more())
    call average(u, w, profile)
  end do
  !$acc end data
  call bench_report('profiles', digest(profile, size(profile)))
end program
