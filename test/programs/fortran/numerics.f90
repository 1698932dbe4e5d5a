! Folded functions agree with computed ones, procedures keep IEEE state to themselves, and rare forms of lists and subscripts.
program numerics
  use ieee_arithmetic
  implicit none
  complex(8), parameter :: z(4) = [(0.3d0, 0.4d0), (-2d0, 1.5d0), (3d0, -0.25d0), (-0.5d0, -4d0)]
  complex(8), parameter :: folded(*) = [tan(z), asin(z), acos(z), atan(z), sinh(z), cosh(z), tanh(z), asinh(z), acosh(z), atanh(z)]
  real(8), parameter :: x(3) = [-1.5d0, 0.5d0, 30d0], scaled(3) = erfc_scaled(x)
  real(8), parameter :: near_root = log_gamma(1.001d0), gammas(2) = gamma([x(1), 5d0])
  complex(8), volatile :: w(4) = z
  real(8), volatile :: y(3) = x
  type(ieee_round_type) :: rounding
  logical :: raised(2)
  character(20) :: line
  integer :: order(4) = [2, 4, 1, 3]
  real :: step

  if (any(abs(folded - [tan(w), asin(w), acos(w), atan(w), sinh(w), cosh(w), tanh(w), asinh(w), acosh(w), atanh(w)]) > 1d-14)) stop 1
  if (abs(folded(5) - (0.28062956229180586d0, 0.4051123371780309d0)) > 1d-14) stop 2
  if (any(abs(scaled / erfc_scaled(y) - 1) > 1d-14) .or. .not. xor(y(1) < 0, and(y(2) > 0, .false.))) stop 3

  if (abs(near_root / log_gamma(1.001d0 * y(2) * 2) - 1) > 1d-15 .or. abs(gammas(1) / gamma(y(1)) - 1) > 1d-15) stop 8
  if (gammas(2) /= 24) stop 9

  call ieee_set_flag(ieee_all, .false.)
  call ieee_set_flag(ieee_overflow, .true.)
  call meddle
  call ieee_get_rounding_mode(rounding)
  call ieee_get_flag([ieee_overflow, ieee_invalid], raised)
  if (rounding /= ieee_nearest .or. .not. all(raised)) stop 4
  call ieee_set_flag(ieee_all, .false.)

  write (line, "(*(f4.1))") (step, step = 0.5, 1.5, 0.5)
  if (line /= " 0.5 1.0 1.5") stop 5
  !$acc kernels copy(order)
  order(order) = [1, 2, 3, 4]
  !$acc end kernels
  if (any(order /= [3, 1, 4, 2])) stop 6
  print "(a)", "PASS"
contains
  subroutine meddle
    logical :: inherited
    call ieee_get_flag(ieee_overflow, inherited)
    if (inherited) stop 7
    call ieee_set_rounding_mode(ieee_up)
    call ieee_set_flag(ieee_invalid, .true.)
  end subroutine
end program
