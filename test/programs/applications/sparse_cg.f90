! Conjugate gradients on a banded SPD matrix in CSR form with a known solution.
module csr_mod
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none
  type csr
    integer :: n
    integer, allocatable :: row(:), col(:)
    real(dp), allocatable :: val(:)
  end type csr
contains
  subroutine spmv(a, x, y)
    type(csr), intent(in) :: a
    real(dp), intent(in) :: x(:)
    real(dp), intent(out) :: y(:)
    integer :: i, k
    real(dp) :: s
    !$acc parallel loop gang present(a, x, y) private(s)
    do i = 1, size(y)
      s = 0
      !$acc loop vector reduction(+:s)
      do k = a%row(i), a%row(i+1) - 1
        s = s + a%val(k) * x(a%col(k))
      end do
      y(i) = s
    end do
  end subroutine spmv

  function dot(x, y) result(s)
    real(dp), intent(in) :: x(:), y(:)
    real(dp) :: s
    integer :: i
    s = 0
    !$acc parallel loop reduction(+:s) present(x, y)
    do i = 1, size(x)
      s = s + x(i) * y(i)
    end do
  end function dot
end module csr_mod

program sparse_cg
  use csr_mod
  implicit none
  integer, parameter :: n = 400, offs(5) = [-9, -1, 0, 1, 9]
  type(csr) :: a
  real(dp) :: x(n), r(n), p(n), q(n), exact(n), rho, rho_old, alpha
  integer :: i, j, k, nz, it

  exact = [(cos(0.05_dp * i), i = 1, n)]
  a%n = n
  allocate(a%row(n+1), a%col(5*n), a%val(5*n))
  a%col = 1; a%val = 0; r = 0; x = 0; nz = 0
  do i = 1, n
    a%row(i) = nz + 1
    do k = 1, 5
      j = i + offs(k)
      if (j < 1 .or. j > n) cycle
      nz = nz + 1
      a%col(nz) = j
      a%val(nz) = merge(5.0_dp, -1.0_dp, i == j)
      r(i) = r(i) + a%val(nz) * exact(j)
    end do
  end do
  a%row(n+1) = nz + 1
  p = r

  !$acc enter data copyin(a)
  !$acc enter data copyin(a%row, a%col, a%val)
  !$acc data copy(x) copyin(r, p) create(q)
  rho = dot(r, r)
  do it = 1, 100
    call spmv(a, p, q)
    alpha = rho / dot(p, q)
    !$acc parallel loop
    do i = 1, n
      x(i) = x(i) + alpha * p(i)
      r(i) = r(i) - alpha * q(i)
    end do
    rho_old = rho
    rho = dot(r, r)
    if (rho < 1e-24_dp) exit
    !$acc kernels
    p = r + (rho / rho_old) * p
    !$acc end kernels
  end do
  !$acc end data
  !$acc exit data delete(a%row, a%col, a%val)
  !$acc exit data delete(a)

  if (it > 100 .or. .not. all(abs(x - exact) < 1e-10_dp)) error stop 1
  print '(a)', 'PASS'
end program sparse_cg

! devices: host multicore emulator
