! Particle in cell: each particle of an array of structures feels a field, moves, and leaves its charge on a large grid.
module plasma
  use bench, only: dp
  implicit none
  type particle
    real(dp) :: x(2), v(2)
  end type
  integer :: cells
  type(particle), allocatable :: old(:), new(:)
  real(dp), allocatable :: field(:, :, :), charge(:, :)
contains
  subroutine push(dt)
    real(dp), intent(in) :: dt
    type(particle) :: p
    real(dp) :: f(2), weight
    integer :: n, cell(2), i, j
    !$acc kernels default(present) async(1)
    charge = 0
    !$acc end kernels
    !$acc parallel loop gang vector default(present) private(p, f, cell) async(1)
    do n = 1, size(old)
      p = old(n)
      cell = int(p%x)
      p%v = p%v + dt * field(:, cell(1), cell(2))
      p%x = p%x + dt * p%v
      where (p%x >= cells) p%x = p%x - cells
      new(n) = p
      cell = int(p%x)
      f = p%x - cell
      do j = 0, 1
        do i = 0, 1
          weight = merge(f(1), 1 - f(1), i == 1) * merge(f(2), 1 - f(2), j == 1)
          !$acc atomic update
          charge(cell(1) + i, cell(2) + j) = charge(cell(1) + i, cell(2) + j) + weight
        end do
      end do
    end do
    !$acc wait(1)
  end subroutine
end module

program main
  use bench
  use plasma
  implicit none
  real(dp), allocatable :: random(:, :)
  integer :: n, home
  cells = 1024 + command_argument_count()
  allocate (old(16 * cells**2), new(16 * cells**2), random(4, 16 * cells**2))
  allocate (field(2, 0:cells, 0:cells), charge(0:cells, 0:cells))
  call fill(field, size(field), 0)
  call fill(random, size(random), 1)
  do n = 1, size(old)
    home = mod(n - 1, cells**2)
    old(n) = particle([mod(home, cells), home / cells] + random(1:2, n), random(3:4, n))
  end do
  !$acc data copyin(old, field) create(new) copyout(charge)
  do while (bench_more())
    call push(0.5_dp)
  end do
  !$acc end data
  call bench_report('deposit', digest(charge, size(charge)))
end program
