!mod$ v1 sum:77658d8a8b485046
module field
implicit none
integer, parameter :: wp = selected_real_kind(12, 100)
real(wp), allocatable :: q(:), flux(:)
!$acc declare create(q, flux)
contains
subroutine advance(lo, hi, steps, courant)
integer, intent(in) :: lo
integer, intent(in) :: hi
integer, intent(in) :: steps
real(wp), intent(in), optional :: courant
end
end
