! Semi-Lagrangian advection: each cell interpolates at its departure point. The fields are components of one object.
module advection
  use bench, only: dp
  implicit none
  type flow
    integer :: n
    real(dp), allocatable, dimension(:, :, :) :: u, v, w, old, new
  end type
contains
  subroutine advect(f)
    type(flow), intent(inout) :: f
    real(dp) :: x, y, z, total
    integer :: i, j, k, a, b, c, di, dj, dk
    !$acc parallel loop collapse(3) default(present)
    do k = 1, f%n
      do j = 1, f%n
        do i = 1, f%n
          x = i + 2 * f%u(i, j, k) - 1
          y = j + 2 * f%v(i, j, k) - 1
          z = k + 2 * f%w(i, j, k) - 1
          a = min(max(floor(x), 1), f%n - 1)
          b = min(max(floor(y), 1), f%n - 1)
          c = min(max(floor(z), 1), f%n - 1)
          total = 0
          do dk = 0, 1
            do dj = 0, 1
              do di = 0, 1
                total = total + merge(x - a, 1 - (x - a), di == 1) * merge(y - b, 1 - (y - b), dj == 1) &
                        * merge(z - c, 1 - (z - c), dk == 1) * f%old(a + di, b + dj, c + dk)
              end do
            end do
          end do
          f%new(i, j, k) = total
        end do
      end do
    end do
  end subroutine
end module

program main
  use bench
  use advection
  implicit none
  type(flow) :: f
  f%n = 320 + command_argument_count()
  allocate (f%u(f%n, f%n, f%n))
  allocate (f%v, f%w, f%old, f%new, mold=f%u)
  call fill(f%u, size(f%u), 0)
  call fill(f%v, size(f%u), 1)
  call fill(f%w, size(f%u), 2)
  call fill(f%old, size(f%u), 3)
  !$acc data copyin(f, f%u, f%v, f%w, f%old) copyout(f%new)
  do while (bench_more())
    call advect(f)
  end do
  !$acc end data
  call bench_report('departure', digest(f%new, size(f%new)))
end program
