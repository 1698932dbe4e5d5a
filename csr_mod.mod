!mod$ v1 sum:361d46cb6d799272
module csr_mod
use, intrinsic :: iso_fortran_env, only: dp => real64
implicit none
type csr
integer :: n
integer, allocatable :: row(:), col(:)
real(dp), allocatable :: val(:)
end type
contains
subroutine spmv(a, x, y)
type(csr), intent(in) :: a
real(dp), intent(in) :: x(:)
real(dp), intent(out) :: y(:)
end
function dot(x, y) result(s)
real(dp), intent(in) :: x(:)
real(dp), intent(in) :: y(:)
real(dp) :: s
end
end
