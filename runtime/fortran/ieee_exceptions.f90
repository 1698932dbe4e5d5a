! Fortran 2018, 17, with the values of Flang's runtime.
module ieee_exceptions
  use, intrinsic :: __fortran_builtins, only: ieee_flag_type => __builtin_ieee_flag_type
  implicit none

  intrinsic :: ieee_get_flag, ieee_get_halting_mode, ieee_get_modes, ieee_get_status
  intrinsic :: ieee_set_flag, ieee_set_halting_mode, ieee_set_modes, ieee_set_status
  intrinsic :: ieee_support_flag, ieee_support_halting

  type(ieee_flag_type), parameter :: ieee_invalid = ieee_flag_type(1), ieee_divide_by_zero = ieee_flag_type(4)
  type(ieee_flag_type), parameter :: ieee_overflow = ieee_flag_type(8), ieee_underflow = ieee_flag_type(16)
  type(ieee_flag_type), parameter :: ieee_inexact = ieee_flag_type(32)
  type(ieee_flag_type), parameter :: ieee_usual(*) = [ieee_overflow, ieee_divide_by_zero, ieee_invalid]
  type(ieee_flag_type), parameter :: ieee_all(*) = [ieee_usual, ieee_underflow, ieee_inexact]

  ! Room for C's femode_t and fenv_t.
  type :: ieee_modes_type
    integer(4), private :: words(2)
  end type
  type :: ieee_status_type
    integer(4), private :: words(8)
  end type
end module
