! Implicit vertical mixing: a tridiagonal solve in each column, with private arrays whose length is known only at run time.
module mixing
  use bench, only: dp
  implicit none
contains
  subroutine mix(nx, ny, nz, kappa, old, new)
    integer, intent(in) :: nx, ny, nz
    real(dp), intent(in) :: kappa(nx, ny, nz + 1), old(nx, ny, nz)
    real(dp), intent(out) :: new(nx, ny, nz)
    real(dp) :: upper(nz), right(nz), pivot
    integer :: i, j, k
    !$acc parallel loop gang vector collapse(2) private(upper, right, pivot) default(present)
    do j = 1, ny
      do i = 1, nx
        pivot = 1 / (1 + kappa(i, j, 2))
        upper(1) = -kappa(i, j, 2) * pivot
        right(1) = old(i, j, 1) * pivot
        !$acc loop seq
        do k = 2, nz
          pivot = 1 / (1 + kappa(i, j, k) + kappa(i, j, k + 1) + kappa(i, j, k) * upper(k - 1))
          upper(k) = -kappa(i, j, k + 1) * pivot
          right(k) = (old(i, j, k) + kappa(i, j, k) * right(k - 1)) * pivot
        end do
        new(i, j, nz) = right(nz)
        !$acc loop seq
        do k = nz - 1, 1, -1
          new(i, j, k) = right(k) - upper(k) * new(i, j, k + 1)
        end do
      end do
    end do
  end subroutine
end module

program main
  use bench
  use mixing
  implicit none
  real(dp), allocatable :: kappa(:, :, :), old(:, :, :), new(:, :, :)
  integer :: nx, ny, nz
  nx = 720 + command_argument_count(); ny = 600; nz = nx / 12
  allocate (kappa(nx, ny, nz + 1), old(nx, ny, nz), new(nx, ny, nz))
  call fill(kappa, size(kappa), 0)
  call fill(old, size(old), 1)
  !$acc data copyin(kappa, old) copyout(new)
  do while (bench_more())
    call mix(nx, ny, nz, kappa, old, new)
  end do
  !$acc end data
  call bench_report('tridiagonal', digest(new, size(new)))
end program
