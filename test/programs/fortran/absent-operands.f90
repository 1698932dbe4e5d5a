! An operand is not evaluated if it needs an absent argument, or under a false `if`.
! devices: host multicore emulator
module billing
  use openacc
  implicit none
  type tariff
    integer :: n = 4, fee = 1, bands(0:3) = [1, 2, 3, 4]
    character(3) :: code = 'abc'
    integer, allocatable :: rate(:)
    type(tariff), pointer :: next => null()
  end type
contains
  integer function optional_parts(plan, plans, extra, n) result(total)
    type(tariff), optional :: plan, plans(:)
    integer, optional :: extra(:), n
    integer :: i
    total = 0
    !$acc enter data copyin(plan%rate, plan%bands(1:2), plan%next%rate(1:plan%n), plans(2)%rate, plans%fee)
    !$acc update device(plan%rate(2:), plan%rate(::2), plans(2)%rate(1:size(plans)))
    !$acc exit data delete(plan%bands(1:2), plans%fee)
    !$acc data copyin(extra(1:n), plan%code, plan%code(1:2)) present(plan%rate)
    !$acc parallel loop reduction(+:total) copyin(extra(:size(extra)), extra(n:n)) firstprivate(plan%bands) private(plan%fee)
    do i = 1, 4
      total = total + 1
      if (present(plan)) then
        plan%fee = plan%bands(i - 1)
        total = total + plan%rate(i) + plan%fee + extra(i)
      end if
    end do
    !$acc host_data use_device(plan%rate)
    if (present(plan)) total = total + size(plan%rate)
    !$acc end host_data
    !$acc end data
    !$acc exit data delete(plan%rate, plan%next%rate(1:plan%n)) copyout(plans(2)%rate)
  end function

  subroutine declared(plan, note)
    type(tariff), optional :: plan
    character(*), optional :: note
    !$acc declare copy(plan%rate) copyin(note)
    !$acc serial
    if (present(plan)) plan%rate(1) = -1
    !$acc end serial
  end subroutine

  integer function false_if(p, sizes, k) result(total)
    type(tariff), pointer :: p
    integer, allocatable :: sizes(:)
    integer :: k, local(4), i
    local = 1
    total = 0
    !$acc enter data copyin(p%rate, p%next%bands(0:p%n - 1)) if(associated(p)) async(sizes(k))
    !$acc wait(p%fee) if(associated(p))
    !$acc parallel loop present(p%rate(1:p%n)) copyin(local(1:4 / k)) num_gangs(p%n) reduction(+:total) if(associated(p))
    do i = 1, 4
      total = total + local(i)
      if (associated(p)) total = total + p%rate(i)
    end do
    !$acc host_data use_device(p%rate) if(k < 0)
    if (associated(p)) total = total + p%rate(2)
    !$acc end host_data
    !$acc update self(p%rate) if(associated(p))
    !$acc exit data delete(p%rate, p%next%bands(0:p%n - 1)) if(associated(p))
  end function
end module

program absent_operands
  use billing
  implicit none
  type(tariff), target :: plan, plans(2), later
  type(tariff), pointer :: p => null()
  integer, allocatable :: sizes(:)
  plan%rate = [10, 20, 30, 40]
  later = plan
  plans = plan
  plan%next => later
  if (optional_parts() /= 4) error stop 'absent'
  if (optional_parts(plan, plans, [100, 100, 100, 100], 4) /= 518) error stop 'present'
  if (false_if(p, sizes, 0) /= 4) error stop 'false'
  p => plan
  sizes = [1]
  if (false_if(p, sizes, 1) /= 124) error stop 'true'
  call declared()
  call declared(plan)
  if (plan%rate(1) /= -1) error stop 'declare'
  print '(a)', 'PASS'
end program
