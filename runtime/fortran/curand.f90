! cuRAND's host API, bound to runtime/fortran-curand.c.
module curand
  use, intrinsic :: iso_c_binding, only: c_int64_t, c_ptr, c_size_t
  implicit none
  private :: c_int64_t, c_ptr, c_size_t, on_generator, with_number

  type, bind(c) :: curandGenerator
    type(c_ptr) :: handle
  end type

  integer, parameter :: curand_status_success = 0, curand_status_not_initialized = 101
  integer, parameter :: curand_rng_pseudo_default = 100, curand_rng_pseudo_xorwow = 101, curand_rng_pseudo_mrg32k3a = 121
  integer, parameter :: curand_rng_pseudo_mtgp32 = 141, curand_rng_pseudo_mt19937 = 142, curand_rng_pseudo_philox4_32_10 = 161

  abstract interface
    integer(4) function on_generator(generator) bind(c)
      import
      type(curandGenerator), value :: generator
    end function
    integer(4) function with_number(generator, number) bind(c)
      import
      type(curandGenerator), value :: generator
      integer(c_int64_t), value :: number
      !dir$ ignore_tkr (k) number
    end function
  end interface
  procedure(on_generator), bind(c, name='__acc_f_curand_destroy') :: curandDestroyGenerator
  procedure(with_number), bind(c, name='__acc_f_curand_seed') :: curandSetPseudoRandomGeneratorSeed
  procedure(with_number), bind(c, name='__acc_f_curand_offset') :: curandSetGeneratorOffset
  procedure(with_number), bind(c, name='__acc_f_curand_stream') :: curandSetStream

  interface
    integer(4) function curandCreateGenerator(generator, rng) bind(c, name='__acc_f_curand_create')
      import
      type(curandGenerator) :: generator
      integer(4), value :: rng
      !dir$ ignore_tkr (k) rng
    end function
    integer(4) function curandGenerateUniform(generator, array, num) bind(c, name='__acc_f_curand_uniform4')
      import
      type(curandGenerator), value :: generator
      real(4) :: array(*)
      integer(c_size_t), value :: num
      !dir$ ignore_tkr (r) array, (k) num
    end function
    integer(4) function curandGenerateUniformDouble(generator, array, num) bind(c, name='__acc_f_curand_uniform8')
      import
      type(curandGenerator), value :: generator
      real(8) :: array(*)
      integer(c_size_t), value :: num
      !dir$ ignore_tkr (r) array, (k) num
    end function
    integer(4) function curandGenerateNormal(generator, array, num, mean, stddev) bind(c, name='__acc_f_curand_normal4')
      import
      type(curandGenerator), value :: generator
      real(4) :: array(*)
      integer(c_size_t), value :: num
      real(4), value :: mean, stddev
      !dir$ ignore_tkr (r) array, (k) num
    end function
    integer(4) function curandGenerateNormalDouble(generator, array, num, mean, stddev) bind(c, name='__acc_f_curand_normal8')
      import
      type(curandGenerator), value :: generator
      real(8) :: array(*)
      integer(c_size_t), value :: num
      real(8), value :: mean, stddev
      !dir$ ignore_tkr (r) array, (k) num
    end function
  end interface
end module
