! Addresses that pass through an integer or a table, results that pass through temporaries, and a loop whose span overflows.
! devices: host multicore emulator
! flags: -O0
! flags: -O2
program hidden_addresses
  implicit none
  integer :: cells(100), view(100), open_ended(*), i, level
  pointer (address, view), (other, open_ended)
  integer(8) :: far, turns
  character(40) :: line
  integer, allocatable, target :: row(:)
  integer, pointer :: cell
  namelist /state/ level

  cells = 1
  address = loc(cells)
  !$acc parallel loop copy(view)
  do i = 1, 100
    view(i) = i
  end do
  !$acc kernels
  view(1) = view(100)
  !$acc end kernels
  other = loc(cells(51))
  !$acc data copy(open_ended(1:50))
  !$acc parallel loop
  do i = 1, 50
    open_ended(i) = 0
  end do
  !$acc end data
  if (sum(cells) /= 1374) error stop 'Cray pointees'

  allocate (row(4), source=1)
  cell => row(4)
  !$acc data copy(row)
  !$acc serial present(cell)
  do i = 1, cells(9)
    cell = 2 * row(4)
  end do
  !$acc end serial
  !$acc end data
  if (row(4) /= 512) error stop 'a pointer into an allocatable'

  level = 0
  turns = 0
  !$acc parallel loop
  do i = 1, 100
    level = maxval([level, cells(i)])
    far = turns + cells(i)
    turns = far
  end do
  if (level /= 100 .or. turns /= 1374) error stop 'results through temporaries'

  level = 5
  write (line, nml=state)
  level = 0
  read (line, nml=state)
  if (level /= 5) error stop 'a namelist of a local'

  turns = 0
  do far = -6000000000000000000_8, 3000000000000000000_8, 3000000000000000000_8
    turns = turns + 1
  end do
  if (turns /= 4) error stop 'a wide loop'
  print '(a)', 'PASS'
end program
