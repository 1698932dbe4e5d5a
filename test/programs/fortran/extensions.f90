! Each form that gets only a portability warning has the meaning that docs/openacc.md gives it.
! devices: host emulator
module shared
  real :: field(8)
end module

real function weight(i)
  real :: table(2) = [1, 3]
  weight = table(mod(i, 2) + 1)
end function
!$acc routine(weight)

subroutine double(a)
  real :: a(*)
  !$acc declare present(a)
  !$acc parallel loop shortloop
  do i = 1, 8
    !$acc cache(a)
    a(i) = 2 * a(i)
  end do
end subroutine

subroutine fill()
  use shared
  !$acc declare copyout(zero: field)
  !$acc kernels present(field)
  field(2:) = 1
  !$acc end kernels
end subroutine

program main
  use shared
  real :: a(8)
  external weight
  on = 1
  !$acc routine(weight) seq
  !$acc enter data create(a) if(int(on))
  !$acc parallel loop present(a)
  do i = 1, 8
    a(i) = weight(i)
  end do
  call double(a)
  !$acc exit data copyout(zero: a)
  if (sum(a) /= 32) error stop 1

  !$acc kernels loop copyout(last)
  do i = 1, 8
    last = i
    if (a(i) == 2) exit
  end do
  if (last /= 2) error stop 2

  n = 0
  !$acc serial loop seq copy(n)
  do while (n < 5)
    n = n + 2
  end do
  if (n /= 6) error stop 3

  call fill()
  if (sum(field) /= 7) error stop 4
  print '(a)', 'PASS'
end program
