! The OpenACC 3.4 runtime library, bound to the functions of openacc.h and runtime/fortran-api.c.
! With `ignore_tkr`, the call converts an argument that is passed by value: an integer of any kind to the one declared,
! and a variable to its address.
module openacc
  use, intrinsic :: iso_c_binding, only: c_char, c_ptr, c_size_t, c_devptr => c_ptr, c_devloc => c_loc, c_null_devptr => c_null_ptr
  implicit none
  private :: c_char, c_ptr, c_size_t

  integer, parameter :: openacc_version = 202506
  integer, parameter :: acc_device_kind = 4, acc_device_property_kind = 4, acc_device_property = 4, acc_handle_kind = 4
  integer, parameter :: acc_device_none = 0, acc_device_default = 1, acc_device_host = 2, acc_device_not_host = 3
  integer, parameter :: acc_device_nvidia = 4, acc_device_radeon = 5, acc_device_multicore = 6, acc_device_current = 7
  integer, parameter :: acc_property_memory = 1, acc_property_free_memory = 2, acc_property_shared_memory_support = 3
  integer, parameter :: acc_property_name = 4, acc_property_vendor = 5, acc_property_driver = 6
  integer, parameter :: acc_async_noval = -1, acc_async_sync = -2, acc_async_default = -3

  private :: on_device_type, on_device, on_queue, on_async
  private :: on_bytes, on_bytes_async, on_whole, on_whole_async, on_pointer, on_pointer_async
  abstract interface
    subroutine on_device_type(dev_type) bind(c)
      integer, value :: dev_type
      !dir$ ignore_tkr (k) dev_type
    end subroutine
    subroutine on_device(dev_num, dev_type) bind(c)
      integer, value :: dev_num, dev_type
      !dir$ ignore_tkr (k) dev_num, (k) dev_type
    end subroutine
    subroutine on_queue(wait_arg) bind(c)
      integer, value :: wait_arg
      !dir$ ignore_tkr (k) wait_arg
    end subroutine
    subroutine on_async(async_arg) bind(c)
      integer, value :: async_arg
      !dir$ ignore_tkr (k) async_arg
    end subroutine
    subroutine on_bytes(data_arg, bytes) bind(c)
      import
      type(*) :: data_arg(*)
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_arg, (k) bytes
    end subroutine
    subroutine on_bytes_async(data_arg, bytes, async_arg) bind(c)
      import
      type(*) :: data_arg(*)
      integer, value :: async_arg
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_arg, (k) bytes, (k) async_arg
    end subroutine
    subroutine on_whole(data_arg) bind(c)
      type(*) :: data_arg(..)
    end subroutine
    subroutine on_whole_async(data_arg, async_arg) bind(c)
      type(*) :: data_arg(..)
      integer, value :: async_arg
      !dir$ ignore_tkr (k) async_arg
    end subroutine
    subroutine on_pointer(ptr_addr) bind(c)
      type(*), pointer :: ptr_addr(..)
      !dir$ ignore_tkr (tkrp) ptr_addr
    end subroutine
    subroutine on_pointer_async(ptr_addr, async_arg) bind(c)
      type(*), pointer :: ptr_addr(..)
      integer, value :: async_arg
      !dir$ ignore_tkr (tkrp) ptr_addr, (k) async_arg
    end subroutine
  end interface

  procedure(on_device_type), bind(c) :: acc_init, acc_set_device_type, acc_shutdown
  procedure(on_device), bind(c) :: acc_init_device, acc_set_device_num, acc_shutdown_device
  procedure(on_queue), bind(c) :: acc_wait, acc_async_wait
  procedure(on_async), bind(c) :: acc_set_default_async, acc_wait_all_async

  interface
    integer function acc_get_num_devices(dev_type) bind(c)
      integer, value :: dev_type
      !dir$ ignore_tkr (k) dev_type
    end function
    integer function acc_get_device_type() bind(c)
    end function
    integer function acc_get_device_num(dev_type) bind(c)
      integer, value :: dev_type
      !dir$ ignore_tkr (k) dev_type
    end function
    integer(c_size_t) function acc_get_property(dev_num, dev_type, property) bind(c)
      import
      integer, value :: dev_num, dev_type, property
      !dir$ ignore_tkr (k) dev_num, (k) dev_type, (k) property
    end function
    subroutine acc_get_property_string(dev_num, dev_type, property, string) &
        bind(c, name="acc_get_property_string_descriptor")
      import
      character(*, c_char), intent(out) :: string
      integer, value :: dev_num, dev_type, property
      !dir$ ignore_tkr (k) dev_num, (k) dev_type, (k) property
    end subroutine
    integer(c_size_t) function acc_get_memory() bind(c, name="__acc_f_get_memory")
      import
    end function
    integer(c_size_t) function acc_get_free_memory() bind(c, name="__acc_f_get_free_memory")
      import
    end function
    subroutine acc_present_dump() bind(c, name="__acc_present_dump")
    end subroutine
    subroutine acc_clear_freelists() bind(c, name="__acc_f_clear_freelists")
    end subroutine
    pure logical function acc_on_device(dev_type) bind(c)
      integer, value :: dev_type
      !dir$ ignore_tkr (k) dev_type
    end function
    integer(8) function acc_get_cuda_stream(async_arg) bind(c)
      integer, value :: async_arg
      !dir$ ignore_tkr (k) async_arg
    end function
    subroutine acc_set_cuda_stream(async_arg, stream) bind(c)
      integer, value :: async_arg
      integer(8), value :: stream
      !dir$ ignore_tkr (k) async_arg, (k) stream
    end subroutine
    type(c_ptr) function acc_get_current_cuda_device() bind(c)
      import
    end function
    type(c_ptr) function acc_get_current_cuda_context() bind(c)
      import
    end function
    logical function acc_async_test(wait_arg) bind(c)
      integer, value :: wait_arg
      !dir$ ignore_tkr (k) wait_arg
    end function
    logical function acc_async_test_device(wait_arg, dev_num) bind(c)
      integer, value :: wait_arg, dev_num
      !dir$ ignore_tkr (k) wait_arg, (k) dev_num
    end function
    logical function acc_async_test_all() bind(c)
    end function
    logical function acc_async_test_all_device(dev_num) bind(c)
      integer, value :: dev_num
      !dir$ ignore_tkr (k) dev_num
    end function
    subroutine acc_wait_device(wait_arg, dev_num) bind(c)
      integer, value :: wait_arg, dev_num
      !dir$ ignore_tkr (k) wait_arg, (k) dev_num
    end subroutine
    subroutine acc_wait_async(wait_arg, async_arg) bind(c)
      integer, value :: wait_arg, async_arg
      !dir$ ignore_tkr (k) wait_arg, (k) async_arg
    end subroutine
    subroutine acc_wait_device_async(wait_arg, async_arg, dev_num) bind(c)
      integer, value :: wait_arg, async_arg, dev_num
      !dir$ ignore_tkr (k) wait_arg, (k) async_arg, (k) dev_num
    end subroutine
    subroutine acc_wait_all() bind(c)
    end subroutine
    subroutine acc_async_wait_all() bind(c)
    end subroutine
    subroutine acc_wait_all_device(dev_num) bind(c)
      integer, value :: dev_num
      !dir$ ignore_tkr (k) dev_num
    end subroutine
    subroutine acc_wait_all_device_async(async_arg, dev_num) bind(c)
      integer, value :: async_arg, dev_num
      !dir$ ignore_tkr (k) async_arg, (k) dev_num
    end subroutine
    integer function acc_wait_any(count, wait_arg) bind(c, name="acc_wait_any_from_one")
      integer :: wait_arg(*)
      integer, value :: count
      !dir$ ignore_tkr (k) count
    end function
    integer function acc_wait_any_device(count, wait_arg, dev_num) bind(c, name="acc_wait_any_device_from_one")
      integer :: wait_arg(*)
      integer, value :: count, dev_num
      !dir$ ignore_tkr (k) count, (k) dev_num
    end function
    integer function acc_get_default_async() bind(c)
    end function
    type(c_ptr) function acc_malloc(bytes) bind(c)
      import
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr (k) bytes
    end function
    subroutine acc_free(data_dev) bind(c)
      import
      type(c_ptr), value :: data_dev
      !dir$ ignore_tkr data_dev
    end subroutine
    subroutine acc_map_data(data_arg, data_dev, bytes) bind(c)
      import
      type(c_ptr), value :: data_arg
      type(c_ptr), value :: data_dev
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_dev, data_arg, (k) bytes
    end subroutine
    subroutine acc_unmap_data(data_arg) bind(c)
      import
      type(c_ptr), value :: data_arg
      !dir$ ignore_tkr data_arg
    end subroutine
    type(c_ptr) function acc_deviceptr(data_arg) bind(c)
      import
      type(*) :: data_arg(*)
      !dir$ ignore_tkr data_arg
    end function
    type(c_ptr) function acc_hostptr(data_dev) bind(c)
      import
      type(c_ptr), value :: data_dev
      !dir$ ignore_tkr data_dev
    end function
    subroutine acc_memcpy_to_device(data_dev_dest, data_host_src, bytes) bind(c)
      import
      type(*) :: data_host_src(*)
      type(c_ptr), value :: data_dev_dest
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_dev_dest, data_host_src, (k) bytes
    end subroutine
    subroutine acc_memcpy_to_device_async(data_dev_dest, data_host_src, bytes, async_arg) bind(c)
      import
      type(*) :: data_host_src(*)
      type(c_ptr), value :: data_dev_dest
      integer, value :: async_arg
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_dev_dest, data_host_src, (k) bytes, (k) async_arg
    end subroutine
    subroutine acc_memcpy_from_device(data_host_dest, data_dev_src, bytes) bind(c)
      import
      type(*) :: data_host_dest(*)
      type(c_ptr), value :: data_dev_src
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_dev_src, data_host_dest, (k) bytes
    end subroutine
    subroutine acc_memcpy_from_device_async(data_host_dest, data_dev_src, bytes, async_arg) bind(c)
      import
      type(*) :: data_host_dest(*)
      type(c_ptr), value :: data_dev_src
      integer, value :: async_arg
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_dev_src, data_host_dest, (k) bytes, (k) async_arg
    end subroutine
    subroutine acc_memcpy_device(data_dev_dest, data_dev_src, bytes) bind(c)
      import
      type(c_ptr), value :: data_dev_dest
      type(c_ptr), value :: data_dev_src
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_dev_dest, data_dev_src, (k) bytes
    end subroutine
    subroutine acc_memcpy_device_async(data_dev_dest, data_dev_src, bytes, async_arg) bind(c)
      import
      type(c_ptr), value :: data_dev_dest
      type(c_ptr), value :: data_dev_src
      integer, value :: async_arg
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_dev_dest, data_dev_src, (k) bytes, (k) async_arg
    end subroutine
    subroutine acc_memcpy_d2d(data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src) bind(c)
      import
      type(*) :: data_arg_dest(*), data_arg_src(*)
      integer, value :: dev_num_dest, dev_num_src
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_arg_dest, data_arg_src, (k) bytes, (k) dev_num_dest, (k) dev_num_src
    end subroutine
    subroutine acc_memcpy_d2d_async(data_arg_dest, data_arg_src, bytes, dev_num_dest, dev_num_src, async_arg_src) &
        bind(c)
      import
      type(*) :: data_arg_dest(*), data_arg_src(*)
      integer, value :: dev_num_dest, dev_num_src, async_arg_src
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_arg_dest, data_arg_src, (k) bytes, (k) dev_num_dest, (k) dev_num_src, (k) async_arg_src
    end subroutine
  end interface
  !$acc routine(acc_on_device) seq

  procedure(on_pointer), bind(c, name="acc_attach_descriptor") :: acc_attach
  procedure(on_pointer_async), bind(c, name="acc_attach_async_descriptor") :: acc_attach_async
  procedure(on_pointer), bind(c, name="acc_detach_descriptor") :: acc_detach
  procedure(on_pointer_async), bind(c, name="acc_detach_async_descriptor") :: acc_detach_async
  procedure(on_pointer), bind(c, name="acc_detach_finalize_descriptor") :: acc_detach_finalize
  procedure(on_pointer_async), bind(c, name="acc_detach_finalize_async_descriptor") :: acc_detach_finalize_async

  interface acc_is_present
    logical function is_present_bytes(data_arg, bytes) bind(c, name="acc_is_present")
      import
      type(*) :: data_arg(*)
      integer(c_size_t), value :: bytes
      !dir$ ignore_tkr data_arg, (k) bytes
    end function
    logical function is_present_whole(data_arg) bind(c, name="acc_is_present_descriptor")
      type(*) :: data_arg(..)
    end function
  end interface
  private :: is_present_bytes, is_present_whole

  procedure(on_bytes), bind(c, name="acc_copyin"), private :: copyin_bytes
  procedure(on_whole), bind(c, name="acc_copyin_descriptor"), private :: copyin_whole
  generic :: acc_copyin => copyin_bytes, copyin_whole
  procedure(on_bytes_async), bind(c, name="acc_copyin_async"), private :: copyin_bytes_async
  procedure(on_whole_async), bind(c, name="acc_copyin_async_descriptor"), private :: copyin_whole_async
  generic :: acc_copyin_async => copyin_bytes_async, copyin_whole_async

  procedure(on_bytes), bind(c, name="acc_create"), private :: create_bytes
  procedure(on_whole), bind(c, name="acc_create_descriptor"), private :: create_whole
  generic :: acc_create => create_bytes, create_whole
  procedure(on_bytes_async), bind(c, name="acc_create_async"), private :: create_bytes_async
  procedure(on_whole_async), bind(c, name="acc_create_async_descriptor"), private :: create_whole_async
  generic :: acc_create_async => create_bytes_async, create_whole_async

  procedure(on_bytes), bind(c, name="acc_copyout"), private :: copyout_bytes
  procedure(on_whole), bind(c, name="acc_copyout_descriptor"), private :: copyout_whole
  generic :: acc_copyout => copyout_bytes, copyout_whole
  procedure(on_bytes_async), bind(c, name="acc_copyout_async"), private :: copyout_bytes_async
  procedure(on_whole_async), bind(c, name="acc_copyout_async_descriptor"), private :: copyout_whole_async
  generic :: acc_copyout_async => copyout_bytes_async, copyout_whole_async

  procedure(on_bytes), bind(c, name="acc_copyout_finalize"), private :: copyout_finalize_bytes
  procedure(on_whole), bind(c, name="acc_copyout_finalize_descriptor"), private :: copyout_finalize_whole
  generic :: acc_copyout_finalize => copyout_finalize_bytes, copyout_finalize_whole
  procedure(on_bytes_async), bind(c, name="acc_copyout_finalize_async"), private :: copyout_finalize_bytes_async
  procedure(on_whole_async), bind(c, name="acc_copyout_finalize_async_descriptor"), private :: copyout_finalize_whole_async
  generic :: acc_copyout_finalize_async => copyout_finalize_bytes_async, copyout_finalize_whole_async

  procedure(on_bytes), bind(c, name="acc_delete"), private :: delete_bytes
  procedure(on_whole), bind(c, name="acc_delete_descriptor"), private :: delete_whole
  generic :: acc_delete => delete_bytes, delete_whole
  procedure(on_bytes_async), bind(c, name="acc_delete_async"), private :: delete_bytes_async
  procedure(on_whole_async), bind(c, name="acc_delete_async_descriptor"), private :: delete_whole_async
  generic :: acc_delete_async => delete_bytes_async, delete_whole_async

  procedure(on_bytes), bind(c, name="acc_delete_finalize"), private :: delete_finalize_bytes
  procedure(on_whole), bind(c, name="acc_delete_finalize_descriptor"), private :: delete_finalize_whole
  generic :: acc_delete_finalize => delete_finalize_bytes, delete_finalize_whole
  procedure(on_bytes_async), bind(c, name="acc_delete_finalize_async"), private :: delete_finalize_bytes_async
  procedure(on_whole_async), bind(c, name="acc_delete_finalize_async_descriptor"), private :: delete_finalize_whole_async
  generic :: acc_delete_finalize_async => delete_finalize_bytes_async, delete_finalize_whole_async

  procedure(on_bytes), bind(c, name="acc_update_device"), private :: update_device_bytes
  procedure(on_whole), bind(c, name="acc_update_device_descriptor"), private :: update_device_whole
  generic :: acc_update_device => update_device_bytes, update_device_whole
  procedure(on_bytes_async), bind(c, name="acc_update_device_async"), private :: update_device_bytes_async
  procedure(on_whole_async), bind(c, name="acc_update_device_async_descriptor"), private :: update_device_whole_async
  generic :: acc_update_device_async => update_device_bytes_async, update_device_whole_async

  procedure(on_bytes), bind(c, name="acc_update_self"), private :: update_self_bytes
  procedure(on_whole), bind(c, name="acc_update_self_descriptor"), private :: update_self_whole
  generic :: acc_update_self => update_self_bytes, update_self_whole
  procedure(on_bytes_async), bind(c, name="acc_update_self_async"), private :: update_self_bytes_async
  procedure(on_whole_async), bind(c, name="acc_update_self_async_descriptor"), private :: update_self_whole_async
  generic :: acc_update_self_async => update_self_bytes_async, update_self_whole_async

  ! Names from earlier versions of the standard.
  generic :: acc_pcopyin => copyin_bytes, copyin_whole
  generic :: acc_present_or_copyin => copyin_bytes, copyin_whole
  generic :: acc_pcreate => create_bytes, create_whole
  generic :: acc_present_or_create => create_bytes, create_whole
end module
