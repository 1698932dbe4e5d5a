! Type-bound calls and `select type` in device code, on objects that the host made and on ones that device code made.
! devices: host multicore emulator
module shapes
  implicit none
  type, abstract :: figure
    integer :: scale = 1
  contains
    procedure(measure), deferred :: area
    procedure, nopass :: sides => no_sides
  end type
  abstract interface
    integer function measure(self, extra)
      import
      class(figure), intent(in) :: self
      integer, intent(in) :: extra
    end function
  end interface
  type, extends(figure) :: square
    integer :: side = 3
  contains
    procedure :: area => square_area
    procedure, nopass :: sides => four_sides
  end type
  type holder
    class(figure), allocatable :: held
  end type
contains
  integer function no_sides()
    !$acc routine seq
    no_sides = 0
  end function

  integer function four_sides()
    !$acc routine seq
    four_sides = 4
  end function

  integer function square_area(self, extra)
    !$acc routine seq
    class(square), intent(in) :: self
    integer, intent(in) :: extra
    square_area = self%scale * self%side**2 + extra
  end function

  integer function describe(thing)
    !$acc routine seq
    class(figure), intent(in) :: thing
    describe = 1000 * thing%sides() + thing%area(0)
  end function

  integer function total_area(things)
    class(figure), intent(in) :: things(:)
    integer :: i, total
    total = 0
    !$acc parallel loop reduction(+:total) copyin(things)
    do i = 1, size(things)
      total = total + things(i)%area(i)
    end do
    total_area = total
  end function
end module

module more_shapes
  use shapes
  implicit none
  type, extends(square) :: cube
    integer :: faces = 6
  contains
    procedure :: area => cube_area
  end type
  type, extends(cube) :: die
  end type
  type, extends(figure) :: disc
  contains
    procedure :: area => disc_area
  end type
  type unrelated
    integer :: number = 0
  end type
contains
  integer function cube_area(self, extra)
    !$acc routine seq
    class(cube), intent(in) :: self
    integer, intent(in) :: extra
    cube_area = self%faces * self%square%area(0) + extra
  end function

  integer function disc_area(self, extra)
    !$acc routine seq
    class(disc), intent(in) :: self
    integer, intent(in) :: extra
    disc_area = 3 * self%scale + extra
  end function

  integer function kind_of(thing) result(found)
    class(*), intent(in) :: thing
    !$acc serial copyin(thing) copyout(found)
    select type (thing)
    class is (figure)
      found = 1
    class is (cube)
      found = 100 + thing%faces
    type is (square)
      found = 200 + thing%side
    type is (integer)
      found = thing
    class default
      found = -1
    end select
    !$acc end serial
  end function
end module

program polymorphism
  use more_shapes
  implicit none
  type(square) :: squares(4)
  type(die) :: dice(3)
  type(disc) :: round
  type(unrelated) :: other
  type(holder) :: box
  integer :: seen(3), i

  if (total_area(squares) /= 4 * 9 + 10 .or. total_area(dice) /= 3 * 54 + 6) error stop 'dispatch'
  i = 42
  if (kind_of(squares(1)) /= 203 .or. kind_of(dice(1)) /= 106 .or. kind_of(round) /= 1) error stop 'derived guards'
  if (kind_of(i) /= 42 .or. kind_of(other) /= -1 .or. kind_of(2.0 * i) /= -1) error stop 'other guards'

  !$acc parallel loop copyin(squares, dice, round) copyout(seen)
  do i = 1, 3
    if (i == 1) seen(i) = describe(squares(2))
    if (i == 2) seen(i) = describe(dice(3))
    if (i == 3) seen(i) = describe(round)
  end do
  if (any(seen /= [4009, 4054, 3])) error stop 'descriptors made on the device'

  ! The component gets its type after its parent has gone to the device.
  !$acc enter data copyin(box)
  do i = 1, 2
    if (i == 1) allocate (cube :: box%held)
    if (i == 2) allocate (disc :: box%held)
    !$acc serial copyin(box%held) copyout(seen(i:i))
    seen(i) = box%held%area(1)
    !$acc end serial
    deallocate (box%held)
  end do
  !$acc exit data delete(box)
  if (any(seen(:2) /= [55, 4])) error stop 'component'
  print '(a)', 'PASS'
end program
