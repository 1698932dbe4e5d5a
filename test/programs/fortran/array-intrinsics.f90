! Reductions, transformations, inquiries, iso_c_binding and the intrinsic subroutines.
! devices: host
module shapes
  implicit none
  type :: cell
    integer :: id = 0
    real, allocatable :: values(:)
  end type
  type, extends(cell) :: tagged
    character(4) :: tag = 'none'
  end type
contains
  pure integer function digits_of(a, b)
    integer, intent(in) :: a, b
    digits_of = 10 * a + b
  end function

  integer function twice(n) bind(c)
    integer, value :: n
    twice = 2 * n
  end function
end module

program array_intrinsics
  use, intrinsic :: iso_c_binding
  use shapes
  implicit none
  integer :: failures = 0, grid(2, 3)
  grid = reshape([3, 1, 4, 1, 5, 9], [2, 3])
  call reductions(grid, 2)
  call reductions(grid, 2, grid > 0)
  call transformations(grid, 2)
  call bounds(grid, grid, grid(:, ::2), 2)
  call pointers
  call subroutines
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

  subroutine reductions(a, two, mask)
    integer :: a(:, :), two
    logical, optional :: mask(:, :)
    character(2) :: names(3)
    names = ['bb', 'cc', 'aa']
    call check('sums', [sum(a) == 23, sum(a, mask) == 23, sum(a, a > 3) == 18, sum(a, two) == [12, 11], product(a, 1) == [3, 4, 45], &
                        maxval(a) == 9, minval(a, 2, a > 1) == [3, 9], maxval(a(:, :0)) < -huge(1) + 1, maxval(names) == 'cc'])
    call check('masks', [all(a > 0), any(a > 8, two) .eqv. [.false., .true.], count(a == 1) == 2, count(a > 3, 1, 8) == [0, 1, 2], &
                         parity(a > 3), parity(a == 1, 1) .eqv. [.true., .true., .false.]])
    call check('bits', [iall(a, a /= 4) == 1, iany(a, mask) == 15, iparity(a, two) == [2, 9], iany(a, 1, a < 5) == [3, 5, 0]])
    call check('places', [maxloc(a) == [2, 3], minloc(a, back=.true.) == [2, 2], maxloc(a, two, a < 5) == [2, 1], &
                          minloc(names, 1) == 3, findloc(a, 1) == [2, 1], findloc(a, 1, mask, back=two == 2) == [2, 2], &
                          findloc(a, 4, two) == [2, 0], findloc(a(1, :), 5_8, 1) == 3, findloc(names, 'cc ') == [2], &
                          findloc(a > 4, .true.) == [1, 3], findloc(a, 7) == 0])
    call check('products', [dot_product(a(1, :), a(2, :)) == 52, matmul(a, [1, 1, two]) == [17, 20], &
                            matmul(a, transpose(a)) == reshape([50, 52, 52, 83], [2, 2]), norm2(real(a(1, :2))) == 5, &
                            abs(norm2(a(1, :2) * 1d300) / 5d300 - 1) < 1d-15, abs(norm2(dble(a), 1)**2 - [10, 17, 106]) < 1d-12])
    call check('reduce', [reduce(a, digits_of) == 314159, reduce(a, digits_of, two) == [345, 119], &
                          reduce(a, digits_of, mask=a > 9, identity=-1) == -1])
  end subroutine

  subroutine transformations(a, two)
    integer :: a(:, :), two
    type(cell) :: cells(3)
    type(cell), allocatable :: chosen(:)
    character(4) :: text
    integer(1), allocatable :: bytes(:)
    cells = [cell(1, [1.0]), cell(2, [2.0, 2.5]), cell(3)]
    chosen = pack(cells, cells%id > 1)
    cells(2)%values = 0
    text = 'abcd'
    bytes = transfer(a(1, :two), bytes)
    call check('shifts', [cshift(a(1, :), two) == [5, 3, 4], cshift(a, [1, -1], two) == reshape([4, 9, 5, 1, 3, 1], [2, 3]), &
                          eoshift(a(1, :), -1) == [0, 3, 4], eoshift(a, 1, [7, 8], 2) == reshape([4, 1, 5, 9, 7, 8], [2, 3])])
    call check('reshape', [reshape(a, [3, 3], [0], [2, 1]) == reshape([3, 1, 0, 1, 5, 0, 4, 9, 0], [3, 3]), &
                           shape(spread(a, two, 4)) == [2, 4, 3], sum(spread(a(:, 1), 1, 3), 1) == [9, 3], &
                           spread(text, 1, two) == 'abcd', size(spread(two, 1, -1)) == 0])
    call check('pack', [pack(a, a > 3) == [4, 5, 9], pack(a, a > 5, [0, -1]) == [9, -1], size(pack(a, .true.)) == 6, &
                        unpack([7, 8], a == 1, a) == reshape([3, 7, 4, 8, 5, 9], [2, 3]), chosen(1)%values == [2.0, 2.5], &
                        .not. allocated(chosen(2)%values)])
    call check('transfer', [transfer(real(two), 0) == 2**30, transfer(transfer(text, 0), text) == 'abcd', size(bytes) == 8, &
                            bytes(5) == 4, transfer(text, 'xy', two) == ['ab', 'cd'], transfer(a(1, :), 0_8) == 3 + 4 * 2_8**32])
  end subroutine

  subroutine bounds(a, b, any_rank, two, which)
    integer :: a(0:, -1:), two, b(two:3, *), any_rank(..)
    integer, optional :: which
    integer :: none(5:two)
    class(*), allocatable :: thing
    character(:), allocatable :: text
    allocate (thing, source=1d0)
    text = 'abc'
    call check('bounds', [lbound(a) == [0, -1], ubound(a) == [1, 1], ubound(a, two) == 1, lbound(a(:, :)) == 1, &
                          lbound(b) == [2, 1], ubound(b, 1) == 3, lbound(none) == 1, ubound(none) == 0, shape(a + 1) == [2, 3], &
                          size(a, two) == 3, size(a, kind=8) == 6, size(b, 1) == 2, .not. present(which)])
    call check('assumed rank', [rank(any_rank) == 2, shape(any_rank) == 2, size(any_rank) == 4, lbound(any_rank) == 1, &
                                ubound(any_rank, two) == 2, .not. is_contiguous(any_rank)])
    call check('sizes', [is_contiguous(a), .not. is_contiguous(a(0, :)), is_contiguous(a(:, 0::5)), storage_size(thing) == 64, &
                         sizeof(a) == 24, len(text) == 3, storage_size(text) == 24, selected_int_kind(5 * two) == 8, &
                         selected_real_kind(5 * two) == 8, selected_real_kind(r=two) <= 4, selected_char_kind(text) == -1])
  end subroutine

  subroutine pointers
    integer, target :: a(6)
    integer, pointer :: p(:), q(:, :), one
    procedure(twice), pointer :: f
    class(cell), allocatable :: from, to
    type(c_ptr) :: address
    a = [1, 2, 3, 4, 5, 6]
    p => a(::2)
    nullify (one, f)
    call check('associated', [associated(p), associated(p, a(1:5:2)), .not. associated(p, a(:3)), .not. associated(one), &
                              .not. associated(one, a(1)), .not. associated(f)])
    address = c_loc(a)
    call c_f_pointer(address, q, [2, 3])
    call c_f_pointer(c_loc(a(4)), one)
    call c_f_procpointer(c_funloc(twice), f)
    call check('c', [q(2, 3) == 6, associated(one, a(4)), f(4) == 8, associated(f, twice), c_associated(address), &
                     c_associated(address, c_loc(q(1, 1))), .not. c_associated(address, c_loc(one)), loc(a(2)) - loc(a) == 4])
    allocate (tagged :: from)
    call move_alloc(from, to)
    call check('types', [.not. allocated(from), same_type_as(to, tagged()), same_type_as(from, cell()), &
                         extends_type_of(to, from), .not. extends_type_of(from, to)])
  end subroutine

  subroutine subroutines
    integer :: count, rate, n, status, values(8)
    integer(8) :: fine
    integer, allocatable :: seed(:)
    real :: time, first(4), again(4)
    character(64) :: text
    call system_clock(count, rate)
    call system_clock(count_rate=fine)
    call cpu_time(time)
    call date_and_time(text, values=values)
    call check('clocks', [count >= 0, rate == 1000, fine > rate, time >= 0, len_trim(text) == 8, values(1) > 2000])
    call random_seed(size=n)
    allocate (seed(n), source=42)
    call random_seed(put=seed)
    call random_number(first)
    call random_seed(put=seed)
    call random_number(again)
    call check('random', [first == again, first(1) /= first(2), first < 1])
    call get_command_argument(1, text, n, status)
    call check('command', [command_argument_count() == 0, status > 0, n == 0])
    call get_environment_variable('NO_SUCH_VARIABLE_IS_SET', text, status=status)
    call execute_command_line('exit 3', exitstat=n, cmdstat=count)
    call check('system', [status == 1, text == '', n == 3])
  end subroutine
end program
