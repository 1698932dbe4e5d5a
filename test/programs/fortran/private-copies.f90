! private, firstprivate and reduction on every form of variable.
! devices: host multicore emulator
program private_copies
  implicit none
  type :: totals
    integer :: count
    real(8) :: parts(2)
  end type
  type :: bag
    integer :: id
    real, allocatable :: items(:)
  end type
  integer :: failures = 0, wide(0:9, 3), i
  wide = reshape([(i, i=1, 30)], [10, 3])
  call arrays(wide, wide(::3, 2), wide, 10)
  call descriptors
  call others('abcde')
  call others('abcde', 100, [1, 2])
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

  subroutine arrays(explicit, strided, sized, n)
    integer :: n, explicit(-1:n - 2, 3), strided(2:), sized(*), out(8), i, work(n), bins(0:n)
    !$acc parallel loop gang firstprivate(explicit(1:2, 2:3), strided, sized(3:4)) private(work) copyout(out)
    do i = 1, 8
      work = i
      out(i) = explicit(1, 2) + explicit(2, 3) + strided(3) + sized(4) + sum(work)
    end do
    call check('arrays', out == [(13 + 24 + 14 + 4 + n * i, i=1, 8)])
    !$acc serial firstprivate(explicit, strided)
    explicit = 0
    strided = 0
    !$acc end serial
    bins = 1
    !$acc parallel loop reduction(+:bins(2:4), strided)
    do i = 1, 30
      bins(2 + mod(i, 3)) = bins(2 + mod(i, 3)) + 1
      strided(5) = strided(5) + i
    end do
    call check('array reductions', [bins(1:5) == [1, 11, 11, 11, 1], strided == [11, 14, 17, 485], explicit(-1, 1) == 1])
  end subroutine

  subroutine descriptors
    real, allocatable :: held(:, :), never(:), largest
    real, target :: grid(4, 6)
    real, pointer :: column(:), least(:)
    real :: out(6)
    integer :: j
    allocate (held(2:3, -1:0), source=2.0)
    allocate (least(2), source=100.0)
    largest = -5
    grid = spread([(j, j=1, 6)], 1, 4)
    nullify (column)
    !$acc parallel loop gang firstprivate(held) private(never, column) reduction(max:largest) reduction(min:least) &
    !$acc copyin(grid) copyout(out)
    do j = 1, 6
      column => grid(:, j)
      out(j) = held(3, -1) + sum(column) + lbound(held, 2) + merge(100, 0, allocated(never))
      largest = max(largest, -real(j))
      least(2) = min(least(2), out(j))
    end do
    call check('descriptors', [out == [(1 + 4 * j, j=1, 6)], largest == -1, least == [100, 5], .not. associated(column)])
    deallocate (least)
  end subroutine

  subroutine others(text, extra, list)
    character(*) :: text
    integer, optional :: extra, list(:)
    integer :: i, out(4)
    integer(1) :: bits
    logical(1) :: every
    logical :: odd
    complex :: z
    type(totals) :: t
    type(bag) :: b
    b = bag(7, [1.0, 2.0])
    t = totals(1, 0.5d0)
    bits = -1
    every = .true.
    odd = .false.
    z = (2, 0)
    !$acc parallel loop gang firstprivate(text, b, extra, list) reduction(+:t) reduction(iand:bits) reduction(*:z) &
    !$acc reduction(.and.:every) reduction(.neqv.:odd) copyout(out)
    do i = 1, 4
      out(i) = ichar(text(i:i)) + len(text) + b%id + int(b%items(2))
      if (present(extra)) out(i) = out(i) + extra + list(2)
      t%count = t%count + 1
      t%parts(2) = t%parts(2) + i
      bits = iand(bits, not(int(i, 1)))
      z = z * (0, 1)
      every = every .and. i < 4
      odd = odd .neqv. i > 1
    end do
    !$acc serial firstprivate(b)
    b%items(1) = -1
    !$acc end serial
    call check('others', [out == [111, 112, 113, 114] + merge(102, 0, present(extra)), t%count == 5, &
                          t%parts == [0.5d0, 10.5d0], bits == -8, z == 2, logical(.not. every), odd, b%items(1) == 1])
  end subroutine
end program
