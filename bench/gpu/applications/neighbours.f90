! Molecular dynamics: forces from lists of neighbours, with the atoms in a derived type and the energy summed.
module dynamics
  use bench, only: dp
  implicit none
  type system
    integer :: atoms
    real(dp) :: cutoff
    real(dp), allocatable :: position(:, :), force(:, :)
    integer, allocatable :: count(:), list(:, :)
  end type
contains
  subroutine find_forces(s, energy)
    type(system), intent(inout) :: s
    real(dp), intent(out) :: energy
    real(dp) :: d(3), f(3), r2, r6
    integer :: i, k
    energy = 0
    !$acc parallel loop gang vector default(present) private(d, f) reduction(+:energy)
    do i = 1, s%atoms
      f = 0
      !$acc loop seq
      do k = 1, s%count(i)
        d = s%position(:, i) - s%position(:, s%list(i, k))
        r2 = sum(d * d) + 0.5_dp
        if (r2 > s%cutoff) cycle
        r2 = 1 / r2
        r6 = r2**3
        f = f + d * (r6 * (r6 - 0.5_dp) * r2)
        energy = energy + r6 * (r6 - 1)
      end do
      s%force(:, i) = 48 * f
    end do
  end subroutine
end module

program main
  use bench
  use dynamics
  implicit none
  type(system) :: s
  real(dp) :: energy
  integer :: n, i, k
  n = 1000000 + command_argument_count()
  s%atoms = n; s%cutoff = 1.6_dp
  allocate (s%position(3, n), s%force(3, n), s%count(n), s%list(n, 64))
  call fill(s%position, 3 * n, 0)
  s%count = [(56 + mod(i, 9), i=0, n - 1)]
  do k = 1, 64
    s%list(:, k) = [(1 + mod(i + k * k, n), i=0, n - 1)]
  end do
  !$acc enter data copyin(s, s%position, s%count, s%list) create(s%force)
  do while (bench_more())
    call find_forces(s, energy)
  end do
  !$acc update self(s%force)
  call bench_report('neighbours', digest(s%force, 3 * n) + energy)
end program
