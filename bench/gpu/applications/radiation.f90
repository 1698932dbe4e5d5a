! Radiative transfer: a gang for each column calls a vector routine, whose lanes are wavelengths and are summed at each level.
module transfer
  use bench, only: dp
  implicit none
contains
  subroutine solve_column(bands, levels, depth, source, flux)
    !$acc routine vector
    integer, intent(in) :: bands, levels
    real(dp), intent(in) :: depth(bands, levels), source(bands, levels)
    real(dp), intent(out) :: flux(levels)
    real(dp) :: beam(bands), total, passed
    integer :: g, k
    !$acc loop vector
    do g = 1, bands
      beam(g) = 1
    end do
    !$acc loop seq
    do k = 1, levels
      total = 0
      !$acc loop vector reduction(+:total) private(passed)
      do g = 1, bands
        passed = exp(-depth(g, k))
        beam(g) = beam(g) * passed + source(g, k) * (1 - passed)
        total = total + beam(g)
      end do
      flux(k) = total
    end do
  end subroutine
end module

program main
  use bench
  use transfer
  implicit none
  real(dp), allocatable :: depth(:, :, :), source(:, :, :), flux(:, :)
  integer :: bands, levels, columns, c
  bands = 128 + command_argument_count(); levels = 60; columns = 8192
  allocate (depth(bands, levels, columns), source(bands, levels, columns), flux(levels, columns))
  call fill(depth, size(depth), 0)
  call fill(source, size(source), 1)
  !$acc data copyin(depth, source) copyout(flux)
  do while (bench_more())
    !$acc parallel loop gang
    do c = 1, columns
      call solve_column(bands, levels, depth(:, :, c), source(:, :, c), flux(:, c))
    end do
  end do
  !$acc end data
  call bench_report('radiation', digest(flux, size(flux)))
end program
