! Arithmetic follows the rounding mode, and raises its flags where it is written.
! flags: -O3
use ieee_arithmetic
real(8), volatile :: given(2) = [1, 3]
real(8) :: a, b, low(4), high(4), unused
logical :: raised

a = given(1)
b = given(2)
call ieee_set_rounding_mode(ieee_down)
low = [a / b, sqrt(b), quotient(a, b), dble(real(16777217 * int(a)))]
call ieee_set_rounding_mode(ieee_up)
high = [a / b, sqrt(b), quotient(a, b), dble(real(16777217 * int(a)))]
call ieee_set_rounding_mode(ieee_nearest)
if (any(low >= high)) stop 1

b = b - 3
if (b /= 0) a = a / b
call ieee_get_flag(ieee_divide_by_zero, raised)
if (raised) stop 2
unused = a / b
call ieee_get_flag(ieee_divide_by_zero, raised)
if (.not. raised) stop 3
print '(a)', 'PASS'
contains
  real(8) function quotient(x, y)
    real(8) :: x, y
    quotient = x / y
  end function
end
