! Array expressions, sections, constructors, where and forall.
program arrays
  implicit none
  type point
    integer :: id
    real :: x(0:2)
    character(3) :: tag
  end type
  integer, parameter :: table(0:2, 2) = reshape([1, 2, 3, 4, 5, 6], [3, 2])
  integer :: a(10), b(-2:7), m(3, 4), v(3), i, j, n, calls
  integer, allocatable :: d(:), e(:, :)
  integer, target :: t(3)
  integer, pointer :: first
  real :: r(5)
  logical :: mask(5)
  complex :: z(3)
  character(4) :: words(3)
  character(:), allocatable :: texts(:)
  type(point) :: p(4)

  n = 10
  a = [(i, i = 1, n)]
  b = a * 2 + 1
  call check(1, b(-2) == 3 .and. b(7) == 21)
  a(2:) = a(:9)
  call check(2, all(a == [1, 1, 2, 3, 4, 5, 6, 7, 8, 9]))
  a = a(10:1:-1) + a(1)
  call check(3, all(a == [10, 9, 8, 7, 6, 5, 4, 3, 2, 2]))
  a(1:9:2) = a(2:10:2) - b(-2:2)
  call check(4, all(a(1:9:2) == [6, 2, -2, -6, -9]))
  a(n:1) = 0
  call check(5, a(1) == 6 .and. size(a(n:1)) == 0)

  m = reshape([((10 * i + j, i = 1, 3), j = 1, 4)], shape(m))
  m(:, 1) = m(:, 2) + m(:, 1)
  m(2, :) = m(3, 4:1:-1)
  call check(6, all(m(:, 1) == [23, 34, 63]) .and. m(2, 4) == 63)
  m(:, 1:3) = transpose(m(:, 1:3))
  call check(7, m(1, 2) == 34 .and. m(2, 1) == 12)
  i = 2
  call check(8, table(i, i) == 6 .and. sum(table(:, i - 1)) == 6 .and. lbound(table, 1) == 0)

  v = [3, 1, 2]
  a = [(i * i, i = 1, 10)]
  call check(9, all(a(v) == [9, 1, 4]) .and. all(a(v(v) + 1) == [9, 16, 4]))
  a(v) = a(1:3)
  call check(10, all(a(1:3) == [4, 9, 1]))
  v(v) = [10, 20, 30]
  call check(11, all(v == [20, 30, 10]))
  v = [3, 1, 2]
  m = 0
  m(v(1:2), 2:3) = reshape([1, 2, 3, 4], [2, 2])
  call check(12, m(3, 2) == 1 .and. m(1, 3) == 4 .and. sum(m(v, v)) == 10)

  do i = 1, 4
    p(i) = point(i, [real(i), 2.0 * i, 3.0 * i], achar(96 + i) // "xy")
  end do
  p%id = p(4:1:-1)%id
  p(2:3)%x(1) = -p(1:2)%x(2)
  p(:)%tag(2:2) = "-"
  call check(13, all(p%id == [4, 3, 2, 1]) .and. all(p%x(1) == [2., -3., -6., 8.]) .and. p(3)%tag == "c-y")
  call check(14, all(p(v)%id == [2, 4, 3]) .and. all(p(v)%x(0) == [3., 1., 2.]) .and. all(p(v)%tag(1:1) == ["c", "a", "b"]))
  p(2:) = p(:3)
  call check(15, all(p%id == [4, 4, 3, 2]) .and. lbound(p(1)%x, 1) == 0)

  z = (1, 2)
  z%im = [4, 5, 6]
  z(2)%re = 9
  z = z * conjg(z) / 2
  call check(16, all(z%re == [8.5, 53., 18.5]) .and. all(aimag(z) == 0))

  words = [character(4) :: "a", "bcdefg", "hi"]
  words = words(:)(1:1) // words(3:1:-1)
  call check(17, all(words == ["ahi ", "bbcd", "ha  "]))
  texts = words(:)(1:n - 8) // "!"
  call check(18, len(texts) == 3 .and. size(texts) == 3 .and. texts(2) == "bb!")
  texts = [texts, texts(1)]
  call check(19, size(texts) == 4 .and. texts(4) == "ah!")
  texts = [(repeat(achar(48 + i), n / 5), i = 1, n / 2)]
  call check(20, len(texts) == 2 .and. size(texts) == 5 .and. texts(5) == "55")

  d = [integer ::]
  do i = 1, 4
    d = [d, i, (j, j = 1, i - 2)]
  end do
  call check(21, size(d) == 7 .and. all(d == [1, 2, 3, 1, 4, 1, 2]))
  d = b
  call check(22, lbound(d, 1) == -2 .and. size(d) == 10)
  d = d + 1
  d = d(0:3)
  call check(23, lbound(d, 1) == 1 .and. all(d == [8, 10, 12, 14]))
  d = pack(d, d > 9)
  d = 2 * d
  e = spread(d, 1, 2)
  e = transpose(e)
  call check(24, all(shape(e) == [3, 2]) .and. all([e, m(1, 2:3)] == [20, 24, 28, 20, 24, 28, 2, 4]))
  calls = 0
  d = [(next(), i = 1, n - 6)]
  call check(25, all(d == [1, 2, 3, 4]) .and. calls == 4)

  r = [-2, -1, 0, 1, 4]
  where (r /= 0) r = 1 / r
  call check(26, all(r == [-0.5, -1., 0., 1., 0.25]))
  mask = r < 0
  where (mask)
    r = -r + sum(r)
    where (r > 0.5) r = 7
  elsewhere (r > 0.5)
    r = r(5:1:-1)
  elsewhere
    r = real(size(r)) + halve(r)
  end where
  call check(27, all(r == [0.25, 7., 5., 7., 5.125]))
  a = [(i, i = 1, 10)]
  where (mod(a, 2) == 0) a = cshift(a, 1) / (a - 1) + next()
  call check(28, all(a(1:4) == [1, 8, 3, 6]) .and. calls == 5)

  m = 0
  forall (i = 1:3, j = 1:4, i /= j) m(i, j) = 10 * i + j
  forall (i = 1:3)
    m(i, i) = sum(m(:, i))
    forall (j = i:3) m(i, j) = m(j, i) + 1
    where (m(i, :) > 40) m(i, :) = -1
  end forall
  call check(29, all(m(1, :) == [-1, 22, 32, 14]) .and. all(m(3, :) == [31, 32, 37, 34]))
  a = [(i, i = 1, 10)]
  forall (i = 2:10:2) a(i) = a(12 - i) + nint(halve(2.0 * i))
  call check(30, all(a(2:10:2) == 12))
  b = [(i, i = 1, 10)]
  call check(31, all(cshift(b, n - 7) == [4, 5, 6, 7, 8, 9, 10, 1, 2, 3]) .and. sum(eoshift(b, 2)) == 52)
  a = [(i, i = 1, 10)]
  a = [(mirrored(i), i = 1, 10)]
  t = [4, 5, 7]
  first => t(1)
  t = mod(t + 2, first)
  call check(32, a(1) == 10 .and. a(10) == 1 .and. all(t == [2, 3, 1]))
  v = 2
  forall (i = 1:v(1)) v(i) = 0
  call check(33, all(v == [0, 0, 2]))
  print "(a)", "PASS"
contains
  integer function next()
    calls = calls + 1
    next = calls
  end function

  pure integer function mirrored(at)
    integer, intent(in) :: at
    mirrored = a(11 - at)
  end function

  elemental real function halve(x)
    real, intent(in) :: x
    halve = x / 2
  end function

  subroutine check(number, holds)
    integer, intent(in) :: number
    logical, intent(in) :: holds
    if (holds) return
    print *, "FAIL", number
    stop 1
  end subroutine
end program
