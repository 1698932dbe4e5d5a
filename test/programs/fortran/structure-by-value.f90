! A structure that is passed by value keeps its elements under optimization.
! devices: host
! flags: -O2
module totals
  type, bind(c) :: row
    real(8) :: v(300)
  end type
contains
  real(8) function total(given, n) bind(c)
    type(row), value :: given
    integer, value :: n
    total = sum(given%v(1:n))
  end function
end module

use totals
type(row) :: x
x%v = 2
if (total(x, 100 + command_argument_count()) /= 200) error stop
print *, 'PASS'
end
