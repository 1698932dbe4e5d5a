! Fifth-order reconstruction along the second dimension, for five fields. A routine is given a private stencil.
module reconstruction
  use bench, only: dp
  implicit none
contains
  pure real(dp) function at_face(v)
    !$acc routine seq
    real(dp), intent(in) :: v(-2:2)
    real(dp), parameter :: ideal(3) = [0.1_dp, 0.6_dp, 0.3_dp]
    real(dp) :: rough(3), guess(3), weight(3)
    rough(1) = 13 * (v(-2) - 2 * v(-1) + v(0))**2 + 3 * (v(-2) - 4 * v(-1) + 3 * v(0))**2
    rough(2) = 13 * (v(-1) - 2 * v(0) + v(1))**2 + 3 * (v(-1) - v(1))**2
    rough(3) = 13 * (v(0) - 2 * v(1) + v(2))**2 + 3 * (3 * v(0) - 4 * v(1) + v(2))**2
    guess = [2 * v(-2) - 7 * v(-1) + 11 * v(0), 5 * v(0) - v(-1) + 2 * v(1), 2 * v(0) + 5 * v(1) - v(2)]
    weight = ideal / (1e-6_dp + rough)**2
    at_face = dot_product(weight, guess) / (6 * sum(weight))
  end function

  subroutine reconstruct(q, left, right)
    real(dp), intent(in) :: q(:, -1:, :, :)
    real(dp), intent(out) :: left(:, :, :, :), right(:, :, :, :)
    real(dp) :: stencil(-2:2)
    integer :: i, j, k, field
    !$acc parallel loop collapse(4) private(stencil) present(q, left, right)
    do field = 1, size(left, 4)
      do k = 1, size(left, 3)
        do j = 1, size(left, 2)
          do i = 1, size(left, 1)
            stencil = q(i, j - 2:j + 2, k, field)
            left(i, j, k, field) = at_face(stencil)
            stencil = q(i, j + 2:j - 2:-1, k, field)
            right(i, j, k, field) = at_face(stencil)
          end do
        end do
      end do
    end do
  end subroutine
end module

program main
  use bench
  use reconstruction
  implicit none
  real(dp), allocatable, dimension(:, :, :, :) :: q, left, right
  integer :: n
  n = 200 + command_argument_count()
  allocate (q(n, n + 4, n, 5), left(n, n, n, 5), right(n, n, n, 5))
  call fill(q, size(q), 0)
  !$acc data copyin(q) copyout(left, right)
  do while (bench_more())
    call reconstruct(q, left, right)
  end do
  !$acc end data
  call bench_report('weno', digest(left, size(left)) + digest(right, size(right)))
end program
