! Periodic upwind advection of a spike, which spreads into a binomial distribution.
module field
  implicit none
  integer, parameter :: wp = selected_real_kind(12, 100)
  real(wp), allocatable :: q(:), flux(:)
  !$acc declare create(q, flux)
contains
  subroutine advance(lo, hi, steps, courant)
    integer, intent(in) :: lo, hi, steps
    real(wp), intent(in), optional :: courant
    real(wp) :: c
    integer :: s, i
    c = 1.0_wp
    if (present(courant)) c = courant
    do s = 1, steps
      !$acc serial present(q)
      q(lo-1) = q(hi)
      !$acc end serial
      !$acc parallel loop present(q, flux)
      do i = lo - 1, hi
        flux(i) = c * q(i)
      end do
      !$acc kernels present(q, flux)
      q(lo:hi) = q(lo:hi) - flux(lo:hi) + flux(lo-1:hi-1)
      !$acc end kernels
    end do
  end subroutine advance
end module field

program upwind_advect
  use field, only: wp, tracer => q, flux, advance
  implicit none
  integer, parameter :: lo = -20, hi = 43, nt = 30, shift = 25
  real(wp), parameter :: c = 0.3_wp, cutoff = 1.0e-6_wp
  real(wp) :: want(lo:hi), term
  integer :: k

  allocate(tracer(lo-1:hi), flux(lo-1:hi))
  tracer = 0
  tracer(7) = 1
  !$acc update device(tracer)

  call advance(lo, hi, courant=c, steps=nt)
  call advance(lo, hi, shift)

  !$acc kernels present(tracer)
  where (tracer < cutoff) tracer = 0
  !$acc end kernels
  !$acc update self(tracer(lo:hi))

  want = 0
  term = (1 - c)**nt
  do k = 0, nt
    if (term >= cutoff) want(lo + modulo(7 + shift + k - lo, hi - lo + 1)) = term
    term = term * c / (1 - c) * (nt - k) / (k + 1)
  end do

  write (*, '(a,f10.7,a,f10.7)') 'mass', sum(tracer(lo:hi)), '  peak', maxval(tracer(lo:hi))
  if (.not. all(abs(tracer(lo:hi) - want) < 1.0e-13_wp)) then
    write (*, '(a)') 'FAIL'
    stop 1
  end if
  deallocate(tracer, flux)
  write (*, '(a)') 'PASS'
end program upwind_advect

! devices: host multicore emulator
