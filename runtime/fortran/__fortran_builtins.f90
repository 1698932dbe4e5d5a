! The types that Flang's objects and module files know by these names.
module __fortran_builtins
  implicit none

  type, bind(c) :: __builtin_c_ptr
    integer(8) :: __address
  end type
  type, bind(c) :: __builtin_c_funptr
    integer(8) :: __address
  end type
  type :: __builtin_ieee_flag_type
    integer(1) :: flag = 0
  end type
  type :: __builtin_ieee_round_type
    integer(1) :: mode = 0
  end type
end module
