! A mesh of many small patches, each with its own arrays. A gang has a patch, and all find the largest stable time step.
program main
  use bench
  implicit none
  type patch
    real(dp) :: spacing
    real(dp), allocatable :: density(:, :, :), energy(:, :, :), pressure(:, :, :)
  end type
  type(patch), allocatable :: mesh(:)
  real(dp) :: step, total
  integer :: n, p, i, j, k
  n = 24 + command_argument_count()
  allocate (mesh(2000))
  !$acc enter data create(mesh)
  do p = 1, size(mesh)
    mesh(p)%spacing = 1 + mod(p, 3)
    !$acc update device(mesh(p)%spacing)
    allocate (mesh(p)%density(n, n, n), mesh(p)%energy(n, n, n), mesh(p)%pressure(n, n, n))
    call fill(mesh(p)%density, n**3, p)
    call fill(mesh(p)%energy, n**3, 2 * p)
    !$acc enter data copyin(mesh(p)%density, mesh(p)%energy) create(mesh(p)%pressure)
  end do
  do while (bench_more())
    step = huge(step)
    !$acc parallel loop gang reduction(min:step) present(mesh)
    do p = 1, size(mesh)
      !$acc loop vector collapse(3) reduction(min:step)
      do k = 1, n
        do j = 1, n
          do i = 1, n
            mesh(p)%pressure(i, j, k) = 0.4_dp * (1 + mesh(p)%density(i, j, k)) * (1 + mesh(p)%energy(i, j, k))
            step = min(step, mesh(p)%spacing / sqrt(1.4_dp * mesh(p)%pressure(i, j, k) / (1 + mesh(p)%density(i, j, k))))
          end do
        end do
      end do
    end do
  end do
  total = 1e6_dp * step
  do p = 1, size(mesh)
    !$acc update self(mesh(p)%pressure)
    total = total + digest(mesh(p)%pressure, n**3)
  end do
  call bench_report('patches', total)
end program
