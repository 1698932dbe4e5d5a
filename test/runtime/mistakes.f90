! Each case has one mistake in its data directives. Where memory is shared, each prints 2.
program mistakes
  implicit none
  character(20) :: which
  real(8), allocatable, target :: a(:)
  type :: view
    real(8), pointer :: values(:)
  end type
  type(view) :: field
  allocate (a(1000), source=1d0)
  call get_command_argument(1, which)
  select case (which)
  case ('no-copyout')
    !$acc kernels copyin(a)
    a = 2 * a
    !$acc end kernels
  case ('no-update')
    !$acc enter data copyin(a)
    !$acc kernels
    a = 2 * a
    !$acc end kernels
  case ('no-wait')
    !$acc kernels async(1)
    a = 2 * a
    !$acc end kernels
  case ('short-section')
    !$acc kernels copy(a(:500))
    a = 2 * a
    !$acc end kernels
  case ('not-present')
    !$acc kernels default(present)
    a = 2 * a
    !$acc end kernels
  case ('not-attached')
    field%values => a
    !$acc kernels
    field%values = 2 * field%values
    !$acc end kernels
  end select
  print '(i0)', nint(a(1000))
end program
