! Yee's scheme in single precision, on pointers that a module holds, with a table of materials.
module fields
  implicit none
  real, pointer, contiguous, dimension(:, :, :, :) :: e, h, next
  integer(1), allocatable :: material(:, :, :)
  real :: loss(0:7), gain(0:7)
  integer :: n
  !$acc declare create(n, loss, gain)
contains
  subroutine update_electric()
    integer :: i, j, k, m
    !$acc parallel default(present)
    !$acc loop gang collapse(2)
    do k = 2, n
      do j = 2, n
        !$acc loop vector
        do i = 2, n
          m = material(i, j, k)
          next(i, j, k, 1) = loss(m) * e(i, j, k, 1) + gain(m) * (h(i, j, k, 3) - h(i, j - 1, k, 3) - h(i, j, k, 2) + h(i, j, k - 1, 2))
          next(i, j, k, 2) = loss(m) * e(i, j, k, 2) + gain(m) * (h(i, j, k, 1) - h(i, j, k - 1, 1) - h(i, j, k, 3) + h(i - 1, j, k, 3))
          next(i, j, k, 3) = loss(m) * e(i, j, k, 3) + gain(m) * (h(i, j, k, 2) - h(i - 1, j, k, 2) - h(i, j, k, 1) + h(i, j - 1, k, 1))
        end do
      end do
    end do
    !$acc end parallel
  end subroutine
end module

program main
  use bench
  use fields
  implicit none
  real(dp), allocatable :: wide(:, :, :, :)
  integer :: m
  n = 320 + command_argument_count()
  allocate (e(n, n, n, 3), h(n, n, n, 3), next(n, n, n, 3), wide(n, n, n, 3), material(n, n, n))
  call fill(wide, size(wide), 0)
  e = real(wide)
  material = int(8 * wide(:, :, :, 1), 1)
  call fill(wide, size(wide), 1)
  h = real(wide)
  next = 0
  loss = [(1 - m / 16.0, m=0, 7)]
  gain = [(m / 8.0, m=0, 7)]
  !$acc update device(n, loss, gain)
  !$acc data copyin(e, h, material) copy(next)
  do while (bench_more())
    call update_electric()
  end do
  !$acc end data
  wide = next
  call bench_report('maxwell', digest(wide, size(wide)))
end program
