! Right uses of arrays of which a part is stale or unwritten.
program right
  implicit none
  type pair
    real :: used, spare
  end type
  type(pair) :: pairs(4), own
  real :: a(4, 4), b(4, 4), row(4), totals(4)
  logical :: edge(4, 4), never(4)
  integer :: i, j

  a = 1
  edge = .false.
  edge(1, :) = .true.
  never = .false.
  !$acc data copyin(a) create(b)
  !$acc kernels
  a(2:, :) = 2
  !$acc end kernels
  print '(4f4.0)', sum(a, mask=edge), maxval(a, edge .and. .true.), sum(merge(a, 0., edge)), sum(a, mask=never(1))
  call set_first(a(2, :))
  !$acc update device(a(2:2, 1:1))
  !$acc parallel loop private(row, own) copyout(totals, pairs)
  do i = 1, 4
    row(1) = a(i, 2)
    own%used = a(i, 1)
    pairs(i) = own
    call set_first(b(i, :))
    totals(i) = sum(row, mask=edge(:, 1)) + b(i, 1)
    do j = 1, 4
      totals(i) = totals(i) + merge(row(j), 0., j == 1)
    end do
  end do
  !$acc update self(a)
  !$acc end data
  print '(3f4.0)', sum(a), sum(totals), sum(pairs%used)
  print '(2f4.0)', total(a), total(a, edge)
contains
  real function total(values, chosen)
    real :: values(4, 4)
    logical, optional :: chosen(4, 4)
    total = sum(values, mask=chosen)
  end function

  subroutine set_first(values)
    !$acc routine seq
    real :: values(4)
    values(1) = 7
  end subroutine
end program
