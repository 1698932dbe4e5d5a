module solver
  use storage
  implicit none
contains
  subroutine setup(n)
    integer, intent(in) :: n
    allocate (u(n), source=0.0)
    !$acc update device(u)
  end subroutine

  subroutine smooth(i)
    !$acc routine seq
    integer, value :: i
    u(i) = u(i) + i
  end subroutine
end module
