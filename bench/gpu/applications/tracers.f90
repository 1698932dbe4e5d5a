! Semi-Lagrangian transport on a periodic grid. The fields are a module's, and each tracer is interpolated on a queue of its own.
module atmosphere
  use bench, only: dp
  implicit none
  integer :: nx, ny, nz
  real(dp), allocatable, dimension(:, :, :) :: u, v
  !$acc declare create(nx, ny, nz, u, v)
contains
  subroutine transport(old, new, queue)
    real(dp), intent(in) :: old(0:nx - 1, 0:ny - 1, nz)
    real(dp), intent(out) :: new(0:nx - 1, 0:ny - 1, nz)
    integer, intent(in) :: queue
    real(dp) :: x, y
    integer :: i, j, k, west, east, south, north
    !$acc parallel present(old, new) async(queue)
    !$acc loop gang collapse(2)
    do k = 1, nz
      do j = 0, ny - 1
        !$acc loop vector
        do i = 0, nx - 1
          x = i - 3 * u(i, j, k)
          y = j - 2 * v(i, j, k)
          west = modulo(floor(x), nx); east = modulo(west + 1, nx)
          south = modulo(floor(y), ny); north = modulo(south + 1, ny)
          x = x - floor(x)
          y = y - floor(y)
          new(i, j, k) = (1 - y) * ((1 - x) * old(west, south, k) + x * old(east, south, k)) &
                         + y * ((1 - x) * old(west, north, k) + x * old(east, north, k))
        end do
      end do
    end do
    !$acc end parallel
  end subroutine
end module

program main
  use bench
  use atmosphere
  implicit none
  real(dp), allocatable, dimension(:, :, :, :) :: old, new
  integer :: t
  nx = 360 + command_argument_count(); ny = 180; nz = 90
  allocate (u(0:nx - 1, 0:ny - 1, nz), v(0:nx - 1, 0:ny - 1, nz), old(nx, ny, nz, 6), new(nx, ny, nz, 6))
  call fill(u, size(u), 0)
  call fill(v, size(v), 1)
  call fill(old, size(old), 2)
  !$acc update device(nx, ny, nz, u, v)
  !$acc data copyin(old) copyout(new)
  do while (bench_more())
    do t = 1, 6
      call transport(old(:, :, :, t), new(:, :, :, t), t)
    end do
    !$acc wait
  end do
  !$acc end data
  call bench_report('tracers', digest(new, size(new)))
end program
