! Every input and output statement, on internal and external files.
! devices: host
module points
  implicit none
  type :: point
    integer :: x, y
  contains
    procedure :: write_point
    generic :: write(formatted) => write_point
  end type
  type :: code
    integer :: n
  end type
  type :: plain
    integer :: n
    character(2) :: names(2)
    logical :: flag
  end type
  interface read(formatted)
    module procedure read_code
  end interface
contains
  subroutine write_point(p, unit, kind, sizes, status, message)
    class(point), intent(in) :: p
    integer, intent(in) :: unit, sizes(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    write (unit, '("<",i0,",",i0,">")', iostat=status) p%x, p%y
  end subroutine

  subroutine read_code(c, unit, kind, sizes, status, message)
    class(code), intent(inout) :: c
    integer, intent(in) :: unit, sizes(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: status
    character(*), intent(inout) :: message
    read (unit, '(z2)', iostat=status) c%n
  end subroutine
end module

program input_output
  use, intrinsic :: iso_fortran_env
  use points
  implicit none
  integer :: failures = 0
  call internal_files
  call namelists(2)
  call sequential_files
  call other_files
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

  subroutine internal_files
    character(60) :: line, lines(3)
    character(4) :: pieces(2)
    integer :: i, j, n, a(5), status
    integer(2) :: short
    real(8) :: d
    complex :: z
    logical(1) :: flag
    type(code) :: c
    type(plain) :: p
    write (line, 10) 42_1, 1.5, 2.5d0, (1.0, -1.0), .true., 'ab' // 'c', 2_8**40
10  format(i3, f5.1, es9.1, 2f5.1, l2, 1x, a, i14)
    call check('formats', [line == ' 42  1.5  2.5E+00  1.0 -1.0 T abc 1099511627776'])
    write (lines, '(3i2)') ((10 * i + j, j=1, i), i=3, 1, -1), [7, 8] + 1
    call check('loops', [lines == ['313233', '212211', ' 8 9  '], i == 0, j == 2])
    pieces = ['(i2,', 'a)  ']
    write (line, pieces) 5, 'x'
    call check('format array', [line == ' 5x'])
    write (line, '(f4.1)', decimal='comma', sign='plus') 1.5
    call check('modes', [line == '+1,5'])
    line = '3 10,20,30 -7 2.5d0 (1,2) T'
    a = 0
    read (line, *) n, (a(i), i=1, n), short, d, z, flag
    call check('list', [a == [10, 20, 30, 0, 0], short == -7, d == 2.5d0, z == (1, 2), logical(flag)])
    read (line, *) a([5, 1]), a(2:4:2)
    call check('sections', [a == [10, 20, 30, 30, 3]])
    line = '1 2 x'
    read (line, *, iostat=status) (a(i), i=1, 1000)
    call check('failure', [status > 0, i < 5])
    write (line, '(dt,i2,2a,l1)') point(1, 2), plain(3, ['ab', 'cd'], .true.)
    call check('structures', [line == '<1,2> 3abcdT'])
    line = 'ff 4 x y F'
    read (line, '(dt)') c
    read (line(3:), *) p
    call check('defined input', [c%n == 255, p%n == 4, p%names == ['x', 'y'], .not. p%flag])
  end subroutine

  subroutine namelists(n)
    integer :: n, a(-1:n)
    real, allocatable :: b(:)
    character(5) :: name
    character(80) :: lines(2)
    type(plain) :: p
    namelist /settings/ a, b, name, p
    a = 0
    allocate (b(2:3), source=0.0)
    p = plain(0, 'zz', .false.)
    lines = [character(80) :: '&settings a(-1)=4, a(1:2)=2*7 b(3)=1.5', 'name="hi" p%n=8 /']
    read (lines, nml=settings)
    call check('namelist', [a == [4, 0, 7, 7], b == [0.0, 1.5], name == 'hi', p%n == 8])
    write (lines, settings, delim='quote')
    a = 1
    read (lines, settings)
    call check('namelist again', [a == [4, 0, 7, 7], index(lines(1), '&SETTINGS') > 0])
  end subroutine

  subroutine sequential_files
    integer :: unit, n, count, status
    integer(8) :: wide
    logical :: exists, opened
    character(12) :: text, access
    character(80) :: message
    open (newunit=unit, file='io-test.txt', status='replace', action='readwrite')
    write (unit, '(a)', advance='no') 'abc'
    write (unit, '(a)') 'de'
    write (unit, *) 12
    flush (unit)
    endfile (unit)
    rewind (unit)
    read (unit, '(a)', advance='no', size=count, eor=20) text
    count = -1
20  read (unit, *) n
    backspace (unit)
    wide = unit
    read (wide, *) n
    call check('records', [count == 5, text == 'abcde', n == 12])
    do count = 1, 3
      read (unit, *, end=30, err=40) n
    end do
30  inquire (file='io-test.txt', exist=exists, opened=opened, number=wide, access=access)
    call check('inquire', [count == 1, exists, opened, wide == unit, access == 'SEQUENTIAL'])
    close (unit, status='delete')
    message = ''
    open (10, file='io-test.txt', status='old', iostat=status, iomsg=message, err=40)
    status = 0
40  inquire (file='io-test.txt', exist=exists)
    write (2_8**32 + output_unit, *, iostat=count)
    call check('missing', [status > 0, message /= '', .not. exists, count > 0])
  end subroutine

  subroutine other_files
    integer :: length, a(2, 2), b(4), position, status
    real(8) :: d
    character(3) :: text
    a = reshape([1, 2, 3, 4], [2, 2])
    open (11, status='scratch', form='unformatted')
    write (11) transpose(a), 0.5d0, 'xyz'
    rewind 11
    read (11) b, d, text
    read (11, iostat=status) d
    close (11)
    call check('unformatted', [b == [1, 3, 2, 4], d == 0.5d0, text == 'xyz', status == iostat_end])
    inquire (iolength=length) a(1, :), d
    open (11, status='scratch', access='direct', recl=length)
    write (11, rec=3) a(2, :), 1d0
    read (11, rec=3) b(:2)
    inquire (11, nextrec=position)
    close (11)
    call check('direct', [length == 16, b(:2) == [2, 4], position == 4])
    open (11, status='scratch', access='stream', asynchronous='yes')
    write (11, asynchronous='yes', id=status) a, 'end'
    wait (11, id=status)
    read (11, pos=9) b(1)
    inquire (11, pos=position, size=length)
    close (11)
    call check('stream', [b(1) == 3, position == 13, length == 19])
  end subroutine
end program
