module library
  implicit none
  integer :: offset = 5, table(0:3) = [1, 2, 3, 4]
  integer, allocatable :: heap(:), scratch(:, :)
  !$acc declare copyin(offset, table) create(heap) device_resident(scratch)
  interface
    integer function from_common(key)
      !$acc routine seq
      integer, value :: key
    end function
  end interface
contains
  pure integer function lookup(key)
    !$acc routine seq
    integer, intent(in) :: key
    lookup = table(mod(depth(key), 4)) + offset
  end function

  pure recursive integer function depth(key) result(count)
    integer, intent(in) :: key
    count = 0
    if (key > 0) count = depth(key - 1) + 1
  end function

  subroutine scale_by(column, factor)
    !$acc routine vector
    integer :: column(:), factor, i
    !$acc loop vector
    do i = 1, size(column)
      column(i) = column(i) * factor
    end do
  end subroutine

  integer function column_sum(column, n) result(total)
    !$acc routine worker
    integer :: n, column(n), i
    total = 0
    !$acc loop worker reduction(+:total)
    do i = 1, n
      total = total + column(i)
    end do
  end function

  subroutine fill(grid)
    !$acc routine gang
    integer :: grid(0:, 0:), i, j
    !$acc loop gang
    do j = 0, ubound(grid, 2)
      !$acc loop worker
      do i = 0, ubound(grid, 1)
        grid(i, j) = grid(i, j) + lookup(i)
      end do
      call scale_by(grid(:, j), j + 0)
    end do
  end subroutine

  integer function device_version()
    !$acc routine seq nohost
    device_version = 2
  end function

  integer function version()
    !$acc routine seq bind(device_version)
    version = 1
  end function

  integer function from_heap(key)
    !$acc routine seq
    integer, value :: key
    from_heap = heap(key) + lbound(heap, 1) + size(scratch, 2)
  end function
end module

integer function from_common(key)
  !$acc routine seq
  integer, value :: key
  integer :: first, rest(2)
  common /shared/ first, rest
  !$acc declare create(/shared/)
  from_common = first + rest(key)
end function
