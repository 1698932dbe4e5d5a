! A clause or the API names a component, and nothing names the structure that holds it.
! devices: multicore emulator
module survey
  implicit none
  integer, parameter :: n = 16
  type probe
    integer :: count = n, marks(4) = 0
    integer, allocatable :: salt(:)
    integer, pointer :: depth(:) => null()
  end type
  type ship
    real(8) :: price
    type(probe), pointer :: lead
    type(probe), allocatable :: probes(:)
    type(probe) :: own(2)
  end type
contains
  impure elemental subroutine prepare(each)
    type(probe), intent(inout) :: each
    allocate (each%salt(n), each%depth(n), source=0)
  end subroutine

  subroutine sound(each, i)
    !$acc routine seq
    type(probe) :: each
    integer, value :: i
    each%salt(i) = each%salt(i) + each%count
  end subroutine

  subroutine second_of(fleet, m)
    integer :: m, i
    type(probe) :: fleet(m)
    !$acc parallel loop copy(fleet(2)%salt)
    do i = 1, n
      call sound(fleet(2), i)
    end do
  end subroutine
end module

program members_alone
  use survey
  use openacc
  implicit none
  type(probe) :: fleet(3)
  type(probe), pointer :: p
  type(ship) :: s
  integer :: i, k

  allocate (p, s%lead, s%probes(0:2))
  call prepare(fleet); call prepare(p); call prepare(s%lead); call prepare(s%probes); call prepare(s%own)
  do k = 1, 3
    !$acc parallel loop copy(fleet(k)%salt, s%probes(k - 1)%depth(2:n))
    do i = 2, n
      fleet(k)%salt(i) = k
      s%probes(k - 1)%depth(i) = k
    end do
  end do
  if (fleet(3)%salt(n) /= 3 .or. s%probes(1)%depth(2) /= 2) error stop 'subscripts'
  call second_of(fleet, 3)
  if (fleet(2)%salt(2) /= 2 + n) error stop 'a routine'

  !$acc data copy(p%salt, s%lead%depth, s%own(2)%salt)
  !$acc kernels
  p%salt = p%count
  s%lead%depth = 2
  s%lead%marks(1) = 9
  s%own(2)%salt = 3
  !$acc end kernels
  !$acc end data
  if (any(p%salt /= n) .or. any(s%lead%depth /= 2) .or. any(s%own(2)%salt /= 3)) error stop 'pointers'
  if (s%lead%marks(1) /= 9) error stop 'the parent'

  do k = 1, 3
    call acc_copyin(fleet(k)%salt)
    !$acc enter data create(s%probes(k - 1)%salt)
  end do
  !$acc parallel loop collapse(2)
  do k = 1, 3
    do i = 1, n
      s%probes(k - 1)%salt(i) = fleet(k)%salt(i) + 1
    end do
  end do
  do k = 1, 3
    !$acc exit data delete(fleet(k)%salt) copyout(s%probes(k - 1)%salt)
    if (any(s%probes(k - 1)%salt /= fleet(k)%salt + 1)) error stop 'every element'
  end do

  !$acc serial copy(p%marks(2:3), s%lead%marks)
  p%marks(3) = p%count
  s%lead%marks(2) = s%lead%count
  !$acc end serial
  if (p%marks(3) /= n .or. s%lead%marks(2) /= n) error stop 'components in place'
  print '(a)', 'PASS'
end program
