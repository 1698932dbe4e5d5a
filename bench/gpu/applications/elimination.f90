! Gaussian elimination without pivoting, as one `kernels` construct with a sequential loop around its parallel ones.
module factors
  use bench, only: dp
  implicit none
contains
  subroutine factorize(n, given, a)
    integer, intent(in) :: n
    real(dp), intent(in) :: given(n, n)
    real(dp), intent(out) :: a(n, n)
    integer :: i, j, k
    !$acc kernels present(given, a)
    a = given
    do k = 1, n - 1
      !$acc loop independent
      do i = k + 1, n
        a(i, k) = a(i, k) / a(k, k)
      end do
      !$acc loop independent collapse(2)
      do j = k + 1, n
        do i = k + 1, n
          a(i, j) = a(i, j) - a(i, k) * a(k, j)
        end do
      end do
    end do
    !$acc end kernels
  end subroutine
end module

program main
  use bench
  use factors
  implicit none
  real(dp), allocatable :: given(:, :), a(:, :)
  integer :: n, i
  n = 3000 + command_argument_count()
  allocate (given(n, n), a(n, n))
  call fill(given, n * n, 0)
  do i = 1, n
    given(i, i) = n
  end do
  !$acc data copyin(given) copyout(a)
  do while (bench_more())
    call factorize(n, given, a)
  end do
  !$acc end data
  call bench_report('elimination', digest(a, n * n))
end program
