! A Legendre transform of many fields: complex sums over a triangle of wave numbers.
module spectral
  use bench, only: dp
  implicit none
contains
  subroutine to_latitudes(top, polynomials, coefficients, fourier)
    integer, intent(in) :: top
    real(dp), intent(in) :: polynomials(:, :)
    complex(dp), intent(in) :: coefficients(:, :)
    complex(dp), intent(out) :: fourier(:, :, 0:)
    complex(dp) :: total
    integer :: m, n, j, f, start
    !$acc parallel loop gang collapse(2) present(polynomials, coefficients, fourier)
    do m = 0, top
      do j = 1, size(fourier, 2)
        start = m * (2 * top + 1 - m) / 2 + 1
        !$acc loop vector private(total)
        do f = 1, size(fourier, 1)
          total = 0
          do n = m, top
            total = total + polynomials(start + n, j) * coefficients(f, start + n)
          end do
          fourier(f, j, m) = total
        end do
      end do
    end do
  end subroutine
end module

program main
  use bench
  use spectral
  implicit none
  real(dp), allocatable :: polynomials(:, :), parts(:, :, :)
  complex(dp), allocatable :: coefficients(:, :), fourier(:, :, :)
  integer :: top, modes
  top = 255 + command_argument_count()
  modes = (top + 1) * (top + 2) / 2
  allocate (polynomials(modes, 192), parts(2, 96, modes), fourier(96, 192, 0:top))
  call fill(polynomials, size(polynomials), 0)
  call fill(parts, size(parts), 1)
  coefficients = cmplx(parts(1, :, :), parts(2, :, :), dp)
  !$acc data copyin(polynomials, coefficients) copyout(fourier)
  do while (bench_more())
    call to_latitudes(top, polynomials, coefficients, fourier)
  end do
  !$acc end data
  call bench_report('legendre', digest(transfer(fourier, [0.0_dp]), 2 * size(fourier)))
end program
