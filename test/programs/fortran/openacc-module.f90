! The routines of the openacc module, on a device with memory of its own.
program openacc_module
  use openacc
  use iso_c_binding
  implicit none
  type holder
    integer, pointer :: values(:)
  end type
  integer, target :: a(8), b(8)
  integer, allocatable :: c(:, :)
  type(holder) :: h
  type(c_ptr) :: memory
  character(40) :: name
  integer(2) :: bytes = 32
  integer :: i, scalar
  logical :: on_host

  a = [(i, i = 1, 8)]
  if (acc_is_present(a) .or. acc_get_num_devices(acc_get_device_type()) < 1) stop 1
  call acc_copyin(a)
  call acc_create(b(1), bytes)
  if (.not. (acc_is_present(a(2:5)) .and. acc_is_present(b, 32_8))) stop 2
  !$acc serial present(a, b) copyout(on_host)
  b = 2 * a
  on_host = acc_on_device(acc_device_host)
  !$acc end serial
  b = 0
  call acc_update_self(b(3:4))
  if (any(b /= [0, 0, 6, 8, 0, 0, 0, 0]) .or. on_host .or. .not. acc_on_device(acc_device_host)) stop 3
  call acc_copyout_async(data_arg=b, async_arg=3)
  if (acc_wait_any(2, [acc_async_sync, 3]) /= 2) stop 4
  call acc_wait(3_8)
  if (b(8) /= 16 .or. acc_is_present(b) .or. .not. acc_async_test(3)) stop 5

  h%values => a
  call acc_copyin(h)
  call acc_attach(h%values)
  !$acc serial present(h)
  h%values(1) = -1
  !$acc end serial
  call acc_detach(h%values)
  call acc_delete(h)
  if (a(1) /= 1 .or. .not. c_associated(acc_hostptr(acc_deviceptr(a)), c_loc(a))) stop 6
  !$acc host_data use_device(a)
  call acc_memcpy_from_device(scalar, a, 4)
  !$acc end host_data
  call acc_pcopyin(a)
  call acc_delete_finalize(a)
  if (scalar /= -1 .or. acc_is_present(a)) stop 7

  allocate (c(2, 4), source=0)
  memory = acc_malloc(c_sizeof(b))
  call acc_memcpy_to_device(memory, b, bytes)
  call acc_map_data(c, memory, bytes)
  !$acc update self(c)
  call acc_unmap_data(c)
  call acc_free(memory)
  if (c(2, 4) /= 16) stop 8

  name = repeat("?", 40)
  call acc_get_property_string(0, acc_get_device_type(), acc_property_name, name)
  if (name == "" .or. index(name, "?") > 0 .or. openacc_version /= 202506) stop 9
  print "(a)", "PASS"
end program
