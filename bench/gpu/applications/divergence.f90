! Divergence on a triangular mesh in blocks, with neighbours by index, pointers into a nested type, and a queue.
module mesh
  use bench, only: dp
  implicit none
  type cell_list
    integer, allocatable :: edge_index(:, :, :), edge_block(:, :, :)
    real(dp), allocatable :: weight(:, :, :)
  end type
  type patch
    integer :: width, levels, blocks
    type(cell_list) :: cells
  end type
contains
  subroutine find_divergence(grid, wind, result)
    type(patch), target, intent(in) :: grid
    real(dp), intent(in) :: wind(:, :, :)
    real(dp), intent(inout) :: result(:, :, :)
    integer, pointer :: at(:, :, :), in(:, :, :)
    integer :: b, k, c
    at => grid%cells%edge_index
    in => grid%cells%edge_block
    do b = 1, grid%blocks
      !$acc parallel default(present) async(1)
      !$acc loop gang vector collapse(2)
      do k = 1, grid%levels
        do c = 1, grid%width
          result(c, k, b) = wind(at(c, b, 1), k, in(c, b, 1)) * grid%cells%weight(c, 1, b) &
                            + wind(at(c, b, 2), k, in(c, b, 2)) * grid%cells%weight(c, 2, b) &
                            + wind(at(c, b, 3), k, in(c, b, 3)) * grid%cells%weight(c, 3, b)
        end do
      end do
      !$acc end parallel
    end do
    !$acc wait(1)
  end subroutine
end module

program main
  use bench
  use mesh
  implicit none
  type(patch), target :: grid
  real(dp), allocatable :: wind(:, :, :), result(:, :, :)
  integer :: w, b, c, e, edge
  w = 81920 + command_argument_count()
  grid%width = w; grid%levels = 80; grid%blocks = 4
  allocate (grid%cells%edge_index(w, 4, 3), grid%cells%edge_block(w, 4, 3), grid%cells%weight(w, 3, 4), wind(w, 80, 6), result(w, 80, 4))
  call fill(wind, size(wind), 0)
  call fill(grid%cells%weight, 12 * w, 1)
  do concurrent(e=1:3, b=1:4, c=1:w)
    edge = mod(((b - 1) * w + c - 1) * 3 / 2 + (e - 1)**2 * 40, 6 * w)
    grid%cells%edge_index(c, b, e) = mod(edge, w) + 1
    grid%cells%edge_block(c, b, e) = edge / w + 1
  end do
  !$acc enter data copyin(grid)
  !$acc enter data copyin(grid%cells%edge_index, grid%cells%edge_block, grid%cells%weight, wind) create(result)
  do while (bench_more())
    call find_divergence(grid, wind, result)
  end do
  !$acc update self(result)
  call bench_report('divergence', digest(result, size(result)))
end program
