! Complex functions of very large and very small numbers, and the extremes of arrays of NaNs on a device.
use ieee_arithmetic
complex, volatile :: large, small, circle
real :: a(3), found(4)

large = (3e38, 3e38)
small = (1e-30, 1e-30)
circle = (1, 1e-4)
call expect(sqrt(large), (1.9029767e19, 7.882388e18), 1)
call expect(log(large), (88.94342, 0.7853982), 2)
call expect(log(circle), (5e-9, 1e-4), 3)
call expect(atanh(small), small, 4)
call expect(atan(small), small, 5)
call expect(atanh(1 / small), (1e-30, -1.5707964), 6)

a = ieee_value(1., ieee_quiet_nan)
!$acc kernels copy(a, found)
found(1) = maxval(a)
found(2) = minval(a, mask=.false.)
a(2) = -4
found(3) = maxval(a)
!$acc end kernels
!$acc serial copy(a, found)
found(4) = minval(a(::2))
!$acc end serial
if (.not. all(ieee_is_nan(found([1, 4]))) .or. found(2) /= huge(1.) .or. found(3) /= -4) stop 7
print '(a)', 'PASS'
contains
  subroutine expect(given, wanted, code)
    complex :: given, wanted
    integer :: code
    if (.not. (abs(given%re / wanted%re - 1) < 1e-5 .and. abs(given%im / wanted%im - 1) < 1e-5)) stop code
  end subroutine
end
