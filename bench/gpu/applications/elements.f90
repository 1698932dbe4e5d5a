! A spectral-element Laplacian: a gang for each element takes derivatives into its private arrays, and then their transposes.
program main
  use bench
  implicit none
  integer, parameter :: p = 8
  real(dp), allocatable :: u(:, :, :, :), w(:, :, :, :), metric(:, :, :, :, :)
  real(dp) :: d(p, p), ur(p, p, p), us(p, p, p), ut(p, p, p), r, s, t
  integer :: elements, e, i, j, k, l
  elements = 32768 + command_argument_count()
  allocate (u(p, p, p, elements), w(p, p, p, elements), metric(p, p, p, 3, elements))
  call fill(u, size(u), 0)
  call fill(metric, size(metric), 1)
  call fill(d, size(d), 2)
  !$acc data copyin(u, metric, d) copyout(w)
  do while (bench_more())
    !$acc parallel loop gang private(ur, us, ut)
    do e = 1, elements
      !$acc loop vector collapse(3) private(r, s, t)
      do k = 1, p
        do j = 1, p
          do i = 1, p
            r = 0; s = 0; t = 0
            !$acc loop seq
            do l = 1, p
              r = r + d(i, l) * u(l, j, k, e)
              s = s + d(j, l) * u(i, l, k, e)
              t = t + d(k, l) * u(i, j, l, e)
            end do
            ur(i, j, k) = metric(i, j, k, 1, e) * r
            us(i, j, k) = metric(i, j, k, 2, e) * s
            ut(i, j, k) = metric(i, j, k, 3, e) * t
          end do
        end do
      end do
      !$acc loop vector collapse(3) private(r)
      do k = 1, p
        do j = 1, p
          do i = 1, p
            r = 0
            !$acc loop seq
            do l = 1, p
              r = r + d(l, i) * ur(l, j, k) + d(l, j) * us(i, l, k) + d(l, k) * ut(i, j, l)
            end do
            w(i, j, k, e) = r
          end do
        end do
      end do
    end do
  end do
  !$acc end data
  call bench_report('elements', digest(w, size(w)))
end program
