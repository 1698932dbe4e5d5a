! Device functions take and give complex numbers, structures and arrays, where one thread of a gang calls them.
! devices: emulator multicore
module shapes
  use iso_c_binding
  implicit none
  type, bind(c) :: pair
    real(c_double) :: x, y
  end type
  type, bind(c) :: large
    real(c_double) :: v(5)
  end type
  type point
    real :: x, y, z
  end type
contains
  complex(8) function squared(z)
    !$acc routine seq
    complex(8), value :: z
    squared = z * z
  end function

  complex function tagged(text, z)
    !$acc routine seq
    character(*), intent(in) :: text
    complex, value :: z
    tagged = z + len(text)
  end function

  type(pair) function swapped(p) bind(c)
    !$acc routine seq
    type(pair), value :: p
    swapped = pair(p%y, p%x)
  end function

  type(large) function doubled(l) bind(c)
    !$acc routine seq
    type(large), value :: l
    doubled%v = 2 * l%v
  end function

  type(point) function at(j)
    !$acc routine seq
    integer, intent(in) :: j
    at = point(j, 2 * j, 3 * j)
  end function

  function ramp(n, j)
    !$acc routine seq
    integer, intent(in) :: n, j
    integer :: ramp(n), i
    do i = 1, n
      ramp(i) = i * j
    end do
  end function

  function spread_out(j)
    !$acc routine vector
    integer, intent(in) :: j
    integer :: spread_out(3), i
    !$acc loop vector
    do i = 1, 3
      spread_out(i) = i + j
    end do
  end function

  function grown(j)
    !$acc routine seq
    integer, intent(in) :: j
    integer, allocatable :: grown(:)
    allocate (grown(3))
    grown = j
  end function
end module

program main
  use shapes
  implicit none
  real(8) :: got(8, 40, 9)
  complex(8) :: z
  complex :: w
  type(pair) :: p
  type(large) :: l
  type(point) :: q
  integer :: r(3), s(3), t(3), i, j, n
  n = 3 + command_argument_count()
  !$acc parallel loop gang private(z, w, p, l, q, r, s, t)
  do j = 1, 9
    z = squared(cmplx(j, 1, 8))
    w = tagged('abc', cmplx(j, 2))
    p = swapped(pair(j, 5))
    l%v = j
    l = doubled(l)
    q = at(j)
    r = ramp(n, j)
    s = spread_out(j)
    t = grown(j)
    !$acc loop vector
    do i = 1, 40
      got(:, i, j) = [aimag(z), real(w, 8), p%y, l%v(5), real(q%z, 8), real([r(2), s(3), t(3)], 8)]
    end do
  end do
  do j = 1, 9
    if (any(got(:, :, j) /= spread([2 * j, j + 3, j, 2 * j, 3 * j, 2 * j, j + 3, j], 2, 40))) error stop
  end do
  print *, 'PASS'
end program
