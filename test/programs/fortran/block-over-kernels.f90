! A block with an automatic array holds a loop that is a kernel of its own.
! devices: multicore emulator
! flags: -O0
program block_over_kernels
  implicit none
  integer :: chain(0:3), length, step, i
  chain = 0
  length = 3000
  !$acc kernels
  do step = 1, 3
    block
      real(8) :: scratch(length)
      do i = 1, length
        scratch(i) = step
      end do
    end block
    chain(step) = chain(step - 1) + step
  end do
  !$acc end kernels
  if (chain(3) /= 6) error stop 'the chain'
  print '(a)', 'PASS'
end program
