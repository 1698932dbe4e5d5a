! Conway's Life on a torus: a glider must reappear shifted along the diagonal.
module rules
  implicit none
contains
  pure integer function fate(alive, neighbours)
    !$acc routine seq
    integer, value :: alive, neighbours
    select case (neighbours)
    case (3)
      fate = 1
    case (2)
      fate = alive
    case default
      fate = 0
    end select
  end function
end module

program life_glider
  use rules
  implicit none
  integer, parameter :: n = 16, periods = 19
  character(len=3), parameter :: picture(0:2) = ['.#.', '..#', '###']
  integer :: cur(0:n-1,0:n-1), nxt(0:n-1,0:n-1), start(0:n-1,0:n-1), per_row(0:n-1)
  integer :: i, j, gen, im, ip, jm, jp
  logical :: binary

  start = 0
  do j = 0, 2
    do i = 0, 2
      if (picture(j)(i+1:i+1) == '#') start(i,j) = 1
    end do
  end do
  cur = start; per_row = 0; binary = .true.

  !$acc enter data copyin(cur) create(nxt)
  do gen = 1, 4*periods
    !$acc parallel loop gang private(jm,jp) present(cur,nxt) async(1)
    do j = 0, n-1
      jm = modulo(j-1, n); jp = mod(j+1, n)
      !$acc loop vector private(im,ip)
      do i = 0, n-1
        im = modulo(i-1, n); ip = mod(i+1, n)
        nxt(i,j) = fate(cur(i,j), cur(im,jm) + cur(i,jm) + cur(ip,jm) + cur(im,j) &
                                + cur(ip,j) + cur(im,jp) + cur(i,jp) + cur(ip,jp))
      end do
    end do
    !$acc kernels present(cur,nxt) async(1)
    cur(:,:) = nxt(:,:)
    !$acc end kernels
  end do
  !$acc wait(1)

  !$acc parallel loop collapse(2) present(cur) copy(per_row) reduction(.and.:binary)
  do j = 0, n-1
    do i = 0, n-1
      binary = binary .and. (cur(i,j) == 0 .or. cur(i,j) == 1)
      !$acc atomic update
      per_row(j) = per_row(j) + cur(i,j)
    end do
  end do
  !$acc exit data copyout(cur) delete(nxt)

  start = cshift(cshift(start, -periods, 1), -periods, 2)
  if (any(cur /= start) .or. .not. binary) error stop 'glider lost'
  if (any(per_row /= sum(start, dim=1))) error stop 'wrong row counts'
  print '(a)', 'PASS'
end program

! devices: host multicore emulator
