! The modules that NVIDIA's compiler ships for cuRAND and NVTX. devices: host emulator
program modules
  use openacc_curand
  use nvtx
  implicit none
  type(curandGenerator) :: generator
  real(8) :: normal(100, 100), again(100, 100)
  real :: uniform(10000)
  integer :: status

  call nvtxStartRange('random numbers')
  status = curandCreateGenerator(generator, curand_rng_pseudo_xorwow) + curandSetPseudoRandomGeneratorSeed(generator, 7)
  !$acc data copyout(normal, again, uniform)
  !$acc host_data use_device(normal)
  status = status + curandGenerateNormalDouble(generator, normal, size(normal), 3d0, 2d0)
  !$acc end host_data
  status = status + curandGenerateUniform(generator, uniform, 10000_8)
  status = status + curandSetGeneratorOffset(generator, 0)
  status = status + curandGenerateNormalDouble(generator, again, size(again), 3d0, 2d0)
  !$acc end data
  status = status + curandDestroyGenerator(generator)
  call nvtxEndRange
  if (status /= curand_status_success .or. any(again /= normal)) stop 1
  if (abs(sum(normal) / 1d4 - 3) > 0.1 .or. abs(sum((normal - 3)**2) / 1d4 - 4) > 0.3) stop 2
  if (minval(uniform) <= 0 .or. maxval(uniform) > 1 .or. abs(sum(uniform) / 1e4 - 0.5) > 0.02) stop 3
  print *, 'PASS'
end program
