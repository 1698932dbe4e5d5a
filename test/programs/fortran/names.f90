! What names mean: use, renames, generics, operators, hosts, submodules, and keywords as names.
! devices: host
module units
  implicit none
  private
  public :: length, operator(+), operator(.in.), operator(==), assignment(=), describe, sqrt, metre, scale

  type length
    real :: metres = 0
  end type
  type(length), parameter :: metre = length(1)
  integer :: scale = 3

  interface length
    module procedure from_feet
  end interface
  interface operator(+)
    module procedure add
  end interface
  interface operator(.eq.)
    module procedure equal
  end interface
  interface operator(.in.)
    module procedure ratio, inverse
  end interface
  interface assignment(=)
    module procedure from_real
  end interface
  interface describe
    module procedure describe, describe_each, describe_matrix
  end interface
  interface sqrt
    module procedure integer_root
  end interface
contains
  type(length) function from_feet(feet, inches)
    integer, intent(in) :: feet
    integer, intent(in), optional :: inches
    from_feet%metres = feet / 4.0
    if (present(inches)) from_feet%metres = from_feet%metres + inches / 32.0
  end function
  elemental type(length) function add(a, b)
    type(length), intent(in) :: a, b
    add = length(a%metres + b%metres)
  end function
  elemental logical function equal(a, b)
    type(length), intent(in) :: a, b
    equal = a%metres == b%metres
  end function
  real function ratio(a, b)
    type(length), intent(in) :: a, b
    ratio = a%metres / b%metres
  end function
  real function inverse(a)
    real, intent(in) :: a
    inverse = 1 / a
  end function
  elemental subroutine from_real(to, from)
    type(length), intent(out) :: to
    real, intent(in) :: from
    to%metres = from
  end subroutine
  integer function describe(x)
    character(*), intent(in) :: x
    describe = -len(x)
  end function
  elemental integer function describe_each(x)
    real, intent(in) :: x
    describe_each = int(x)
  end function
  integer function describe_matrix(x)
    real, intent(in) :: x(:, :)
    describe_matrix = 100 * size(x)
  end function
  integer function integer_root(n)
    integer, intent(in) :: n
    integer_root = int(sqrt(real(n)))
  end function
end module

module more
  use units, only: describe, factor => scale
  implicit none
  interface describe
    module procedure describe_flag
    module function describe_list(x) result(total)
      integer, intent(in) :: x(:)
      integer :: total
    end function
  end interface
  integer, private :: secret = 40
contains
  integer function describe_flag(x)
    logical, intent(in) :: x
    describe_flag = merge(factor, 0, x)
  end function
end module

submodule (more) bodies
contains
  module procedure describe_list
    total = sum(x) + secret
  end procedure
end submodule

program names
  use units, distance => length, operator(.per.) => operator(.in.)
  use more
  type(distance) :: walks(2)
  integer :: if(2), do, end, real, call
  real :: matrix(2, 3) = 1.5

  walks = [1.0, 2.0]
  if (.not. all(walks + metre == [distance(2.0), distance(inches=32, feet=8)])) stop 1
  if ((walks(2) + walks(2) .per. metre) /= 4 .or. .per. 4.0 * 2 /= 0.5) stop 2
  if (describe("ab") /= -2 .or. any(describe(matrix(1, :)) /= 1) .or. describe(matrix) /= 600) stop 3
  scale = 5
  if (describe(.true.) /= 5 .or. factor /= 5 .or. describe([1, 1]) /= 42) stop 4
  if (sqrt(17) /= 4 .or. sqrt(2.25) /= 1.5) stop 5

  end = 2; real = 0
  do do = 1, end
    if (do > 0) if(do) = do
    then: if (do == 1) then
      call = 7
    else then
      real = call + if(1)
    end if then
  end do
  if (real /= 8) stop 6

  i = 1
  n = 3
  k = sum([(i, i = 1, 4)])
  forall (i = 1:2) if(i) = -i
  block
    integer :: k
    k = 0
    call inner
  end block
  if (i /= 2 .or. k /= 11) stop 7
  print "(a)", "PASS"
contains
  subroutine inner
    dimension if(n)
    if = 1
    i = i + sum(if) / 3
    k = k + 1
  end subroutine
end program
