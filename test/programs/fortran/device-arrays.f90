! Reductions, transformations, where and forall inside compute constructs, against the same statements on the host.
! devices: host multicore emulator
program device_arrays
  implicit none
  integer :: failures = 0
  call run(7, 5)
  if (failures > 0) error stop
  print '(a)', 'PASS'
contains
  subroutine check(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds(:)
    if (all(holds)) return
    print *, 'FAIL ', what, holds
    failures = failures + 1
  end subroutine

  subroutine run(m, n)
    integer :: m, n, i, j
    real(8) :: a(m, n)
    a = reshape([(mod(i * i, 23) - 9, i=1, m * n)], [m, n])
    call reductions(a, m, n)
    call transformations(a, m, n)
    call masks(a, m, n)
    call per_thread(a, m, n)
    call structures
  end subroutine

  subroutine reductions(a, m, n)
    integer :: m, n, counts(4), place(2), rows(m)
    real(8) :: a(m, n), r(6), columns(n)
    logical :: l(2)
    !$acc kernels copyin(a) copyout(r, counts, l, place, rows, columns)
    r(1) = sum(a * a, a > 0)
    r(2) = maxval(a) - minval(abs(a))
    r(3) = dot_product(a(:, 1), a(:, 2))
    r(4) = maxval(a, a > 100)
    r(5) = product(a(1, :))
    r(6) = norm2(a)
    counts(1) = count(a < 0)
    counts(2) = iany(int(a))
    counts(3) = minval(int(a))
    counts(4) = findloc(a(:, 1), 0d0, 1)
    l(1) = any(a == 0)
    l(2) = all(a > -9)
    place = maxloc(a)
    rows = minloc(a, 2, back=.true.)
    columns = sum(a, 1) + maxval(a, 1, a < 0)
    !$acc end kernels
    call check('reductions', [r(:5) == [sum(a * a, a > 0), maxval(a) - minval(abs(a)), dot_product(a(:, 1), a(:, 2)), &
                                        -huge(a), product(a(1, :))], abs(r(6) - norm2(a)) < 1d-12, &
                              counts == [count(a < 0), iany(int(a)), minval(int(a)), findloc(a(:, 1), 0d0, 1)], &
                              l .eqv. [any(a == 0), all(a > -9)], place == maxloc(a), rows == minloc(a, 2, back=.true.), &
                              columns == sum(a, 1) + maxval(a, 1, a < 0)])
  end subroutine

  subroutine transformations(a, m, n)
    integer :: m, n
    real(8) :: a(m, n), square(m, m), b(m, n), c(n, m), v(m)
    !$acc kernels copyin(a) copyout(square, b, c, v)
    square = matmul(a, transpose(a))
    b = cshift(a, -9, 2) + eoshift(a, 2, 1d0) + spread(a(1, :), 1, m)
    c = reshape(a(:, 2:), [n, m], [1d0, 2d0], [2, 1])
    v = matmul(a, matmul(a(:, 1), a))
    b = cshift(b, 1)
    !$acc end kernels
    call check('transformations', [square == matmul(a, transpose(a)), c == reshape(a(:, 2:), [n, m], [1d0, 2d0], [2, 1]), &
                                   b == cshift(cshift(a, -9, 2) + eoshift(a, 2, 1d0) + spread(a(1, :), 1, m), 1), &
                                   v == matmul(a, matmul(a(:, 1), a))])
  end subroutine

  subroutine masks(a, m, n)
    integer :: m, n, i, j
    real(8) :: a(m, n), b(m, n), c(m, n), results(m, n, 2)
    b = a
    c = 0
    !$acc kernels
    where (b > 0)
      b = -b
      where (b < -5) c = b
    elsewhere (b == 0)
      c = 1
    elsewhere
      c = 2 * b
    end where
    where (b < -3)
      b = b(m:1:-1, :) - 1
      where (b < -7)
        c = c + sum(b)
      elsewhere
        b = 0
      end where
      c = c + 1
    elsewhere
      c = c - minval(b)
    end where
    forall (i=2:m - 1, j=n:1:-2, b(i - 1, j) < 0)
      b(i, j) = b(i - 1, j) - b(i + 1, j)
      c(i, j) = c(i, j) + i * j
    end forall
    forall (j=1:n) c(:, j) = c(:, j) + b(:, 1)
    !$acc end kernels
    results(:, :, 1) = b
    results(:, :, 2) = c
    b = a
    c = 0
    where (b > 0)
      b = -b
      where (b < -5) c = b
    elsewhere (b == 0)
      c = 1
    elsewhere
      c = 2 * b
    end where
    where (b < -3)
      b = b(m:1:-1, :) - 1
      where (b < -7)
        c = c + sum(b)
      elsewhere
        b = 0
      end where
      c = c + 1
    elsewhere
      c = c - minval(b)
    end where
    forall (i=2:m - 1, j=n:1:-2, b(i - 1, j) < 0)
      b(i, j) = b(i - 1, j) - b(i + 1, j)
      c(i, j) = c(i, j) + i * j
    end forall
    forall (j=1:n) c(:, j) = c(:, j) + b(:, 1)
    call check('masks', [results(:, :, 1) == b, results(:, :, 2) == c])
  end subroutine

  subroutine per_thread(a, m, n)
    integer :: m, n, j
    real(8) :: a(m, n), r(n), expected(n), v(3)
    character(4) :: word
    !$acc parallel loop private(v, word) copyin(a) copyout(r)
    do j = 1, n
      v = a(:3, j)
      word = ' ab'
      r(j) = sum(pack(v, v > 0)) + modulo(v(1), 4d0) + abs(sqrt(cmplx(v(2), v(3), 8)) / (1d0, 2d0)) + v(1)**j + &
             len_trim(adjustl(word)) + transfer(transfer(v(2), 0_8), 0d0)
    end do
    do j = 1, n
      v = a(:3, j)
      expected(j) = sum(v, v > 0) + modulo(v(1), 4d0) + sqrt(hypot(v(2), v(3)) / 5) + v(1)**j + 2 + v(2)
    end do
    call check('per thread', abs(r - expected) < 1d-9)
  end subroutine

  subroutine structures
    type :: row
      integer, allocatable :: cells(:)
    end type
    type :: table
      character(2) :: name
      type(row) :: first
      type(row), allocatable :: rest(:)
    end type
    integer :: i, out(4, 3)
    !$acc parallel loop copyout(out)
    do i = 1, 3
      block
        type(table) :: a, b
        a%name = max('ab', achar(96 + i))
        allocate (a%first%cells(0:i), source=i)
        allocate (a%rest(2))
        a%rest(2) = a%first
        b = a
        a%rest(2)%cells(0) = 100
        out(1, i) = sum(b%rest(2)%cells)
        deallocate (a%first%cells)
        b = a
        out(2, i) = b%rest(2)%cells(0)
        out(3, i) = merge(1, 0, allocated(b%first%cells) .or. allocated(b%rest(1)%cells))
        out(4, i) = ichar(b%name(2:2))
      end block
    end do
    call check('structures', [out == reshape([2, 100, 0, 98, 6, 100, 0, 32, 12, 100, 0, 32], [4, 3])])
  end subroutine
end program
