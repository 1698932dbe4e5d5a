! Every way of passing an argument and returning a result.
module callees
  use iso_c_binding
  implicit none
  type pair
    integer :: a = 1, b = 2
  end type
  type, bind(c) :: quotient
    integer(c_int) :: quot, rem
  end type
  abstract interface
    real function mapping(x)
      real, intent(in) :: x
    end function
  end interface
  interface
    integer(c_size_t) function strlen(text) bind(c)
      import
      character(kind=c_char) :: text(*)
    end function
    type(quotient) function div(a, b) bind(c)
      import
      integer(c_int), value :: a, b
    end function
    type(c_ptr) function memset(to, byte, count) bind(c)
      import
      type(c_ptr), value :: to
      integer(c_int), value :: byte
      integer(c_size_t), value :: count
    end function
  end interface
  interface operator(+)
    module procedure add_pairs
  end interface
  interface assignment(=)
    module procedure from_integer
  end interface
  integer, target :: store(5) = 0
contains
  subroutine check(number, holds)
    integer, intent(in) :: number
    logical, intent(in) :: holds
    if (holds) return
    print *, "FAIL", number
    stop 1
  end subroutine

  elemental type(pair) function add_pairs(x, y)
    type(pair), intent(in) :: x, y
    add_pairs = pair(x%a + y%a, x%b + y%b)
  end function

  elemental subroutine from_integer(x, n)
    type(pair), intent(out) :: x
    integer, intent(in) :: n
    x%a = n
  end subroutine

  subroutine bump(n, a)
    integer :: n, a(0:n - 1)
    a = a + 1
    a(0) = 100
  end subroutine

  subroutine bump_dense(a)
    integer, contiguous :: a(2:, :)
    a(2, 1) = -size(a)
  end subroutine

  integer function count_present(x, a, dense, text, v, f, p) result(n)
    integer, optional :: x, a(:), dense(2)
    character(*), optional :: text
    integer, optional, value :: v
    procedure(mapping), optional :: f
    integer, pointer, optional :: p
    n = count([present(x), present(a), present(dense), present(text), present(v), present(f), present(p)])
    if (present(dense)) dense(2) = 77
    if (present(v)) v = 0
  end function

  integer function forward(x, a, text, f, p)
    integer, optional :: x, a(:)
    character(*), optional :: text
    procedure(mapping), optional :: f
    integer, pointer, optional :: p
    forward = inner()
  contains
    integer function inner()
      inner = count_present(x, a, a, text, x, f, p)
    end function
  end function

  elemental integer function plus(x, y)
    integer, intent(in) :: x
    integer, intent(in), optional :: y
    plus = x
    if (present(y)) plus = x + y
  end function

  function plus_maybe(x, y) result(z)
    integer :: x(:), z(size(x))
    integer, optional :: y(:)
    z = plus(x, y) + max(x, 0, y)
  end function

  elemental subroutine swap(x, y)
    integer, intent(inout) :: x, y
    integer :: t
    t = x
    x = y
    y = t
  end subroutine

  elemental function doubled(text)
    character(*), intent(in) :: text
    character(2 * len(text)) :: doubled
    doubled = text // text
  end function

  function ramp(a, n)
    integer, intent(in) :: n, a(2:n)
    integer :: ramp(ubound(a, 1) + size(a)), i
    ramp = [(i, i = 1, size(ramp))]
  end function

  function labels(n)
    integer, intent(in) :: n
    character(n) :: labels(n + 1)
    labels = "abcdef"
  end function

  function grown(n) result(a)
    integer, intent(in) :: n
    integer, allocatable :: a(:)
    allocate (a(0:n), source=n)
  end function

  function greeting(name) result(text)
    character(*), intent(in) :: name
    character(:), allocatable :: text
    text = "hi " // name
    text = text // text(1:1)
  end function

  function slot(i)
    integer, pointer :: slot
    integer, intent(in) :: i
    slot => store(i)
  end function

  subroutine by_value(n, p, text, c)
    integer, value :: n
    type(pair), value :: p
    character(3), value :: text
    complex, value :: c
    n = n + 1
    p%a = n
    text = "new"
    call check(90, c == (1, 2) .and. p%b == 2)
  end subroutine

  real function twice(x)
    real, intent(in) :: x
    twice = 2 * x
  end function

  real function apply(f, x)
    procedure(mapping) :: f
    real :: x
    apply = f(f(x))
  end function

  function chooser() result(f)
    procedure(mapping), pointer :: f
    f => twice
  end function

  recursive integer function factorial(n) result(f)
    integer, intent(in) :: n
    f = 1
    if (n > 1) f = n * factorial(n - 1)
  end function

  integer function total(a)
    integer :: a(..)
    select rank (a)
    rank (0)
      total = a
    rank (2)
      total = sum(a) + lbound(a, 1)
    rank default
      total = -rank(a)
    end select
  end function

  subroutine host(n, a, text)
    integer :: n, a(0:)
    character(*) :: text
    real :: work(-1:n), scale
    integer, allocatable :: list(:)
    scale = 3
    call fill()
    call check(91, work(-1) == 3 .and. a(0) == n .and. text == "xx" .and. size(list) == n + 2)
    call check(92, apply(scaled, 1.0) == 9)
  contains
    subroutine fill()
      work = scaled(1.0)
      a(0) = ubound(work, 1)
      text = repeat("x", len(text))
      list = nint(work)
    end subroutine
    real function scaled(x)
      real, intent(in) :: x
      scaled = scale * x
    end function
  end subroutine

  ! Each test makes a string on the stack, and all of them together would not fit.
  subroutine long_strings()
    character(:), allocatable :: big
    integer :: n
    big = repeat("x", 100000)
    n = 0
    do while (big // "y" // big(1:n) /= big .and. n < 1000)
      n = n + 1
    end do
    call check(93, n == 1000)
  end subroutine

  ! Four of its arrays would not fit on the stack.
  recursive integer function deep(n) result(total)
    integer, intent(in) :: n
    integer :: work(2000000), never_set
    work = n
    total = never_set
    if (n > 1) total = deep(n - 1)
    total = total + maxval(work(::n))
  end function

  integer function first_of(p)
    integer, pointer, intent(in) :: p(:)
    first_of = -1
    if (associated(p)) first_of = p(lbound(p, 1))
  end function
end module

program calls
  use callees
  implicit none
  integer :: a(6), m(4, 3), i, n
  integer, allocatable :: none(:), scalar
  integer, pointer :: p, view(:), grid(:, :)
  type(pair) :: pairs(3), one
  type(quotient) :: q
  type(c_ptr) :: address
  character(3) :: text
  procedure(mapping), pointer :: f => null()
  intrinsic :: sqrt

  a = [(i, i = 1, 6)]
  call bump(3, a(1:5:2))
  call bump(2, a(5))
  call bump(3, (a(1:3)))
  call check(1, all(a == [100, 2, 4, 4, 100, 7]))
  m = 0
  call bump(3, m(2, :))
  call bump_dense(m(3:4, ::2))
  call check(2, all(m(2, :) == [100, 1, 1]) .and. m(3, 1) == -4)
  pairs = pair()
  call bump(3, pairs%b)
  call check(3, all(pairs%b == [100, 3, 3]) .and. all(pairs%a == 1))

  n = 5
  nullify (p, view)
  call check(4, count_present() == 0 .and. count_present(p, none, view, v=scalar, f=f) == 0)
  call check(5, count_present(1, a, a(::3), "x", n, twice, p) == 7)
  call check(6, n == 5 .and. a(4) == 77)
  call check(7, forward() == 0)
  call check(8, forward(n, a(2::3), "", twice, p) == 7)
  call check(9, a(5) == 77 .and. n == 5)
  call check(10, all(plus_maybe([1, 2]) == [2, 4]) .and. all(plus_maybe([1, 2], [5, 0]) == [11, 4]))

  call swap(a(1:3), a(6:4:-1))
  call check(11, all(a == [7, 77, 77, 4, 2, 100]))
  pairs = a(4:6)
  pairs = pairs + pairs(1)
  call check(12, all(pairs%a == [8, 6, 104]) .and. all(pairs%b == 4))
  where (pairs%a < 10) pairs = a(1:3)
  call check(13, all(pairs%a == [7, 77, 104]) .and. all(pairs%b == [2, 2, 4]))
  call check(14, all(doubled(["ab", "cd"] // "!") == ["ab!ab!", "cd!cd!"]) .and. doubled("x") == "xx")

  call check(15, size(ramp(a, 4)) == 7 .and. sum(ramp(a, n - 2) * 2) == 30)
  call check(16, len(labels(n)) == 5 .and. all(labels(n - 3) == ["ab", "ab", "ab"]))
  none = grown(2)
  call check(17, lbound(none, 1) == 1 .and. all(none == [2, 2, 2]))
  call check(18, greeting(greeting("x")) == "hi hi xhh" .and. len(greeting("")) == 4)
  slot(2) = 8
  p => slot(3)
  p = slot(2) + 1
  call check(19, all(store == [0, 8, 9, 0, 0]) .and. first_of(store(2:)) == 8 .and. first_of(null()) == -1)
  view(0:) => store(5:1:-2)
  grid(0:1, 1:2) => store
  call check(20, view(1) == 9 .and. grid(0, 2) == 9 .and. first_of(view) == 0)

  text = "old"
  call by_value(n, one, text, (1.0, 2.0))
  call check(21, n == 5 .and. one%a == 1 .and. text == "old")
  f => chooser()
  call check(22, apply(f, 1.0) == 4 .and. apply(sqrt, 16.0) == 2 .and. f(4.0) == 8 .and. associated(f, twice))
  call check(23, factorial(n) == 120 .and. total(n) == 5 .and. total(m(2:2, :)) == 103 .and. total(a) == -1)
  call host(2, a, text(2:))
  call check(24, text == "oxx")

  q = div(17, n)
  address = memset(c_loc(store), 1, 4_c_size_t)
  call check(25, strlen(text // c_null_char) == 3 .and. q%quot == 3 .and. q%rem == 2)
  call check(26, store(1) == 16843009 .and. c_associated(address, c_loc(store)))
  call long_strings()
  call check(27, deep(4) == 10)
  print "(a)", "PASS"
end program
