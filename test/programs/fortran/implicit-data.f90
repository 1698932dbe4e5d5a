! Dummy arguments of every kind in no data clause, some of them in memory that cannot be written.
module kernels
  implicit none
  integer, parameter :: weights(3) = [2, 3, 4]
  real :: scale = 2
contains
  subroutine fill(sized, n)
    integer :: n, i
    real :: sized(*)
    !$acc parallel loop
    do i = 1, n
      sized(i) = scale * weights(mod(i, 3) + 1)
    end do
  end subroutine

  integer function total(values, extra)
    integer :: values(:)
    integer, intent(in), optional :: extra
    integer :: i, s
    s = 0
    !$acc parallel loop reduction(+:s)
    do i = 1, size(values)
      s = s + pick(values, i)
      if (present(extra)) s = s + extra
    end do
    total = s
  end function

  integer function pick(values, i)
    !$acc routine seq
    integer, intent(in) :: values(:), i
    pick = values(i)
  end function

  integer function code_of(text)
    character(*), intent(in) :: text
    integer :: code
    !$acc serial copyout(code)
    code = ichar(text(2:2)) + len(text)
    !$acc end serial
    code_of = code
  end function

  subroutine mark(text)
    character(*) :: text
    !$acc serial
    text(1:1) = 'x'
    !$acc end serial
  end subroutine
end module

program implicit_data
  use kernels
  implicit none
  real :: a(6)
  character(3) :: word
  a = 0
  !$acc data copy(a)
  call fill(a, 5)
  !$acc end data
  if (any(a /= [6, 8, 4, 6, 8, 0])) error stop 1
  if (total([1, 2, 3]) /= 6) error stop 2
  if (total(weights, 1) /= 12) error stop 3
  if (code_of('ABC') /= 69) error stop 4
  word = 'abc'
  call mark(word)
  if (word /= 'xbc') error stop 5
  print '(a)', 'PASS'
end program
