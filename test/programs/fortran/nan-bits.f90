! A NaN keeps the bits that it was written with.
program nan_bits
  implicit none
  real, parameter :: quiet = transfer(int(z'7FC00000'), 1.0)
  real :: x
  x = transfer(-1, 1.0)
  if (transfer(x, 1) /= -1 .or. transfer(quiet, 1) /= int(z'7FC00000')) error stop 1
  if (transfer(real(z'7FC00001'), 1) /= int(z'7FC00001')) error stop 2
  print '(a)', 'PASS'
end program
