! Fortran 2018, 16.10.2, with the values of Flang's runtime.
module iso_fortran_env
  implicit none

  intrinsic :: compiler_options, compiler_version

  integer, parameter :: input_unit = 5, output_unit = 6, error_unit = 0
  integer, parameter :: iostat_end = -1, iostat_eor = -2, iostat_inquire_internal_unit = 256
  integer, parameter :: character_storage_size = 8, file_storage_size = 8, numeric_storage_size = 32

  integer, parameter :: int8 = 1, int16 = 2, int32 = 4, int64 = 8
  integer, parameter :: logical8 = 1, logical16 = 2, logical32 = 4, logical64 = 8
  integer, parameter :: real16 = -1, real32 = 4, real64 = 8, real128 = -1
  integer, parameter :: integer_kinds(*) = [1, 2, 4, 8, 16], real_kinds(*) = [4, 8]
  integer, parameter :: logical_kinds(*) = [1, 2, 4, 8], character_kinds(*) = [1, 2, 4]

  integer, parameter :: atomic_int_kind = 8, atomic_logical_kind = 8
  integer, parameter :: current_team = -1, initial_team = -2, parent_team = -3
  integer, parameter :: stat_failed_image = 101, stat_locked = 102, stat_locked_other_image = 103
  integer, parameter :: stat_stopped_image = 104, stat_unlocked = 105, stat_unlocked_failed_image = 106

  type :: event_type
    integer(8), private :: count = 0
  end type
  type :: lock_type
    integer(8), private :: count = 0
  end type
  type :: team_type
    integer(8), private :: id = -1
  end type
end module
