! Allocation, deep copies, finalization and polymorphism.
module shapes
  implicit none
  integer :: finalized = 0
  type, abstract :: shape
    integer :: id = 7
  contains
    procedure(measure), deferred :: area
    procedure :: name => shape_name
    procedure, nopass :: sides
  end type
  abstract interface
    elemental real function measure(self)
      import
      class(shape), intent(in) :: self
    end function
  end interface
  type, extends(shape) :: square
    real :: side = 1
  contains
    procedure :: area => square_area
  end type
  type, extends(square) :: cube
    real, allocatable :: weights(:)
  contains
    procedure :: area => cube_area
    procedure :: name => cube_name
  end type
  type tracked
    integer :: weight = 1
  contains
    final :: finish
  end type
  type node
    integer :: key
    type(node), pointer :: next => null()
    character(:), allocatable :: label
    class(shape), allocatable :: item
    procedure(visit), pointer :: action => null()
  end type
  type link
    integer, pointer :: to(:)
  end type
  integer, target :: numbers(4) = [1, 2, 3, 4]
  integer, pointer :: middle(:) => numbers(2:3)
  type(square) :: tiles(2) = [square(1, 2.), square(side=3.)]
contains
  subroutine check(number, holds)
    integer, intent(in) :: number
    logical, intent(in) :: holds
    if (holds) return
    print *, "FAIL", number
    stop 1
  end subroutine

  elemental real function square_area(self)
    class(square), intent(in) :: self
    square_area = self%side**2
  end function

  elemental real function cube_area(self)
    class(cube), intent(in) :: self
    cube_area = 6 * self%square%area()
  end function

  character(5) function shape_name(self)
    class(shape), intent(in) :: self
    shape_name = "shape"
  end function

  character(5) function cube_name(self)
    class(cube), intent(in) :: self
    cube_name = "cube"
  end function

  integer function sides()
    sides = 4
  end function

  subroutine visit(self, by)
    class(node) :: self
    integer :: by
    self%key = self%key + by
  end subroutine

  subroutine finish(self)
    type(tracked), intent(inout) :: self
    finalized = finalized + self%weight
  end subroutine

  function make(side) result(made)
    real, intent(in) :: side
    class(shape), allocatable :: made
    made = cube(side=side, weights=[side, side])
  end function

  subroutine reset(list, one, object)
    integer, allocatable, intent(out) :: list(:)
    type(cube), intent(out) :: one
    class(shape), intent(out) :: object
    call check(90, .not. allocated(list) .and. .not. allocated(one%weights) .and. one%side == 1 .and. object%id == 7)
  end subroutine

  subroutine scopes(early)
    logical, intent(in) :: early
    type(tracked) :: local
    type(tracked), allocatable :: held
    integer :: i
    allocate (held)
    held%weight = 10
    do i = 1, 3
      block
        type(tracked) :: inner
        integer :: scratch(i)
        scratch = 100
        inner%weight = scratch(i)
        if (i == 1) cycle
        if (early) return
      end block
    end do
  end subroutine

  subroutine widen(squares, n)
    integer :: n
    type(square) :: squares(n)
    squares%side = squares%side + 1
  end subroutine

  real function corner_area(grid)
    class(square), intent(in) :: grid(1, 2)
    corner_area = grid(1, 2)%area()
  end function

  function describe(thing) result(text)
    class(*), intent(in) :: thing
    character(:), allocatable :: text
    select type (thing)
    type is (integer)
      text = achar(48 + thing)
    type is (character(*))
      text = thing // "."
    class is (shape)
      text = trim(thing%name())
    type is (square)
      text = "square"
    class default
      text = "?"
    end select
  end function
end module

program objects
  use shapes
  implicit none
  class(shape), allocatable :: s, copy
  class(square), allocatable :: many(:)
  class(*), allocatable :: any, several(:)
  type(cube) :: c, cubes(2)
  type(node), target :: first, second
  type(node), pointer :: walker
  type(link) :: links(2)
  integer, allocatable :: list(:), grid(:, :)
  character(:), allocatable :: text
  character(60) :: message
  integer :: status, i

  call check(1, all(middle == [2, 3]) .and. all(tiles%area() == [4, 9]) .and. all(tiles%id == [1, 7]))
  allocate (square :: s)
  call check(2, s%area() == 1 .and. s%id == 7 .and. s%name() == "shape" .and. s%sides() == 4)
  s = make(2.)
  allocate (copy, source=s)
  select type (s)
  type is (cube)
    s%weights(1) = 5
    c = s
  end select
  select type (other => copy)
  class is (square)
    other%side = 3
  end select
  call check(3, s%area() == 24 .and. copy%area() == 54 .and. all(c%weights == [5, 2]) .and. same_type_as(s, copy))
  cubes = c
  cubes(2)%weights = [cubes(2)%weights, 1.]
  c%weights = 0
  call check(4, all(cubes(1)%weights == [5, 2]) .and. size(cubes(2)%weights) == 3)
  cubes = [cubes(2), cube(side=4.)]
  call check(5, size(cubes(1)%weights) == 3 .and. .not. allocated(cubes(2)%weights))

  allocate (many(0:1), source=cubes)
  call widen(many, 2)
  call check(6, all(many%area() == [54, 150]) .and. all(many(1:0:-1)%side == [5, 3]))
  call check(21, corner_area(many) == 150 .and. corner_area(cubes(1)) == 96)
  select type (many)
  type is (cube)
    call check(7, lbound(many, 1) == 0 .and. size(many(0)%weights) == 3)
  end select
  list = [1]
  s%id = 0
  call reset(list, c, s)
  deallocate (copy)
  allocate (copy, mold=s)
  call check(8, copy%area() == 6)

  any = 4
  call check(9, describe(any) == "4" .and. describe("ab") == "ab." .and. describe(s) == "cube")
  call check(10, describe(tiles(1)) == "square" .and. describe(1.5) == "?")
  any = "text"
  allocate (several(3), source=2.5d0)
  select type (several)
  type is (real(8))
    call check(11, sum(several) == 7.5 .and. describe(any) == "text.")
  class default
    call check(12, .false.)
  end select

  first = node(1, second, "one", s, visit)
  second = first
  second%next => null()
  second%label = second%label // "two"
  call second%action(10)
  allocate (second%next)
  second%next%key = 100
  i = 0
  walker => first
  do while (associated(walker))
    i = i + walker%key
    walker => walker%next
  end do
  deallocate (second%next)
  call check(13, i == 112 .and. first%label == "one" .and. len(second%label) == 6 .and. second%item%name() == "cube")
  forall (i = 1:2) links(i)%to => numbers(i::2)
  links(1)%to = links(2)%to
  call check(14, all(numbers == [2, 2, 4, 4]))

  allocate (grid(-1:1, 2), list(3), source=9, stat=status)
  call check(15, status == 0 .and. all(lbound(grid) == [-1, 1]) .and. sum(grid) + sum(list) == 81)
  message = ""
  allocate (list(2), stat=status, errmsg=message)
  call check(16, status /= 0 .and. message /= "" .and. size(list) == 3)
  deallocate (list)
  deallocate (list, stat=status)
  allocate (character(i / 50) :: text)
  call check(17, status /= 0 .and. len(text) == 2)

  call scopes(.false.)
  call check(18, finalized == 311)
  call scopes(.true.)
  call check(19, finalized == 522)
  associate (row => grid(0, :), whole => grid, sum => grid(:, 1) + 1, label => first%label(2:))
    row = 0
    whole(-1, 1) = sum(2)
    label = "ff"
  end associate
  call check(20, all(grid(:, 1) == [10, 0, 9]) .and. first%label == "off")
  print "(a)", "PASS"
end program
