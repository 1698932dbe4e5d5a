! Sections whose elements lie apart move without their neighbours, in either direction and on a queue.
program sections
  implicit none
  integer, parameter :: n = 90
  integer(1) :: bytes(7, n)
  integer :: a(n, n, 5), expected(n, n, 5), i
  a = reshape([(i, i=1, size(a))], shape(a))
  expected = a
  bytes = 1
  !$acc data copyin(a, bytes)
  !$acc kernels
  a = -a
  bytes = 2
  !$acc end kernels
  !$acc update self(a(n:n, :, :), a(2:4, 3:n - 1, 2:4), bytes(7:7, :))
  !$acc update self(a(9:9, 5:6, :)) async(1)
  !$acc wait
  expected(n, :, :) = -expected(n, :, :)
  expected(2:4, 3:n - 1, 2:4) = -expected(2:4, 3:n - 1, 2:4)
  expected(9, 5:6, :) = -expected(9, 5:6, :)
  if (any(a /= expected) .or. sum(int(bytes)) /= 8 * n) error stop 'to the host'
  a = 0
  call send(a(n:1:-2, :, 5))
  !$acc update device(a(1:1, :, 1:2)) async(1)
  !$acc update self(a) wait(1)
  !$acc end data
  if (count(a == 0) /= n * n / 2 + 2 * n .or. any(a(2::2, :, 5) /= 0) .or. any(a(1, :, :2) /= 0)) error stop 'to the device'
  print '(a)', 'PASS'
contains
  subroutine send(part)
    integer :: part(:, :)
    !$acc update device(part)
  end subroutine
end program
