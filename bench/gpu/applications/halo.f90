! A periodic halo exchange: array statements on a queue pack each face into a buffer, and unpack it on the other side.
program main
  use bench
  implicit none
  real(dp), allocatable :: q(:, :, :, :), buffer(:, :, :)
  integer :: n, side, from, to
  n = 256 + command_argument_count()
  allocate (q(0:n + 1, 0:n + 1, 0:n + 1, 5), buffer(n, n, 5))
  call fill(q, size(q), 0)
  !$acc data copy(q) create(buffer)
  do while (bench_more())
    do side = 0, 1
      from = merge(n, 1, side == 0)
      to = merge(0, n + 1, side == 0)
      !$acc kernels async(1)
      buffer(:, :, :) = q(from, 1:n, 1:n, :)
      !$acc end kernels
      !$acc kernels async(1)
      q(to, 1:n, 1:n, :) = buffer
      !$acc end kernels
      !$acc kernels async(1)
      buffer(:, :, :) = q(1:n, from, 1:n, :)
      !$acc end kernels
      !$acc kernels async(1)
      q(1:n, to, 1:n, :) = buffer
      !$acc end kernels
      !$acc kernels async(1)
      buffer(:, :, :) = q(1:n, 1:n, from, :)
      !$acc end kernels
      !$acc kernels async(1)
      q(1:n, 1:n, to, :) = buffer
      !$acc end kernels
    end do
    !$acc wait(1)
  end do
  !$acc end data
  call bench_report('halo', digest(q, size(q)))
end program
