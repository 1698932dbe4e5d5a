! The softmax of each column, in single precision: a maximum, a sum, and a scaling, in one gang.
module activation
  implicit none
contains
  subroutine softmax(m, n, x, y)
    integer, intent(in) :: m, n
    real, intent(in) :: x(m, n)
    real, intent(out) :: y(m, n)
    real :: top, total
    integer :: i, j
    !$acc parallel loop gang private(top, total) present(x, y)
    do j = 1, n
      top = -huge(top)
      !$acc loop vector reduction(max:top)
      do i = 1, m
        top = max(top, x(i, j))
      end do
      total = 0
      !$acc loop vector reduction(+:total)
      do i = 1, m
        total = total + exp(x(i, j) - top)
      end do
      !$acc loop vector
      do i = 1, m
        y(i, j) = exp(x(i, j) - top) / total
      end do
    end do
  end subroutine
end module

program main
  use bench
  use activation
  implicit none
  real(dp), allocatable :: wide(:)
  real, allocatable :: x(:), y(:)
  integer :: m, n
  m = 1000 + command_argument_count()
  n = 60000
  allocate (wide(m * n), y(m * n))
  call fill(wide, m * n, 0)
  x = real(wide)
  !$acc data copyin(x) copyout(y)
  do while (bench_more())
    call softmax(m, n, x, y)
  end do
  !$acc end data
  wide = y
  call bench_report('softmax', digest(wide, m * n))
end program
