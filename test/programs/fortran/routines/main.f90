! Routines of every level, bind, nohost and declared variables, across files.
program routines
  use library, renamed => lookup
  implicit none
  integer :: grid(100, 7), sums(7), seen(4), total, i, words(3)
  common /shared/ words
  !$acc declare create(/shared/)
  grid = 0
  total = 0
  !$acc parallel num_gangs(3)
  call fill(grid)
  !$acc end parallel
  !$acc parallel loop gang reduction(+:total)
  do i = 1, 7
    sums(i) = column_sum(grid(:, i), 100)
    total = total + sums(i)
  end do
  if (sums(3) /= 1500 .or. total /= 21 * 750) error stop 'levels'
  !$acc kernels
  call fill(grid(:, :2))
  !$acc end kernels
  call fill(grid(:, :2))
  if (grid(1, 2) /= 18 .or. grid(1, 3) /= 12) error stop 'again'

  offset = 10
  table(1) = 20
  words = [1, 2, 3]
  !$acc update device(table(1:1), /shared/)
  allocate (heap(2))
  deallocate (heap)
  allocate (heap(-3:6), scratch(10, 2))
  !$acc kernels
  scratch(:, 1) = [(i, i=1, 10)]
  heap = scratch(10:1:-1, 1)
  !$acc end kernels
  !$acc serial copyout(seen)
  seen = [renamed(1), version(), from_heap(6), from_common(2)]
  seen(2) = seen(2) * device_version() / 2
  offset = 6
  !$acc end serial
  if (any(seen /= [25, 2, 0, 4]) .or. version() /= 1 .or. offset /= 10) error stop 'declared'
  !$acc update self(offset, heap)
  if (offset /= 6 .or. heap(-3) /= 10) error stop 'updated'
  deallocate (heap, scratch)
  print '(a)', 'PASS'
end program
