module state
  integer :: own = 1, plain = 1
  !$omp threadprivate(own)
end module
