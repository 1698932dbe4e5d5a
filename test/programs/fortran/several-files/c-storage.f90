module storage
  real, allocatable :: u(:)
  !$acc declare create(u)
end module
