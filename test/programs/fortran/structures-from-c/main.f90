! Device code passes structures by value to C's routines, and takes their results.
! devices: multicore emulator
program structures_from_c
  use iso_c_binding
  implicit none
  type, bind(c) :: triple
    integer(c_int) :: a, b, c
  end type
  type, bind(c) :: point
    real(c_float) :: x, y, z
  end type
  interface
    type(triple) function shifted(t, p) bind(c)
      import
      !$acc routine seq
      type(triple), value :: t
      type(point), value :: p
    end function
    type(point) function raised(p) bind(c)
      import
      !$acc routine seq
      type(point), value :: p
    end function
  end interface
  type(triple) :: t
  type(point) :: p

  !$acc serial copyout(t, p)
  p = raised(point(1, 2, 3))
  t = shifted(triple(4, 5, 6), p)
  !$acc end serial
  if (p%x /= 1 .or. p%y /= 3 .or. p%z /= 3 .or. t%a /= 7 .or. t%b /= 5 .or. t%c /= 6) error stop
  print *, 'PASS'
end
