! Under a data construct whose `if` is false, a compute construct copies what it uses.
! devices: host multicore emulator
program conditional_data
  implicit none
  type holder
    integer, allocatable :: owned(:)
    integer, pointer :: aimed(:)
  end type
  type(holder) :: h
  integer, allocatable :: heap(:)
  integer :: open_ended(4), shaped(8), pass, i
  allocate (h%aimed(4))
  do pass = 0, 1
    heap = [1, 2, 3, 4]
    h%owned = heap
    h%aimed = 0
    shaped = 0
    call run(pass == 1, 4, open_ended, shaped(::2), 10)
    if (any(open_ended /= [10, 20, 30, 40]) .or. shaped(7) /= 4 .or. shaped(8) /= 0) error stop 1
    if (any(h%owned /= 2 * heap) .or. any(h%aimed /= heap)) error stop 2
  end do
  !$acc data copy(heap) if(.false.)
  !$acc parallel loop
  do i = 1, 4
    heap(i) = -i
  end do
  !$acc end data
  if (heap(4) /= -4) error stop 3
  print *, 'PASS'
contains
  subroutine run(on, n, open_ended, shaped, scale, absent)
    logical, intent(in) :: on
    integer, intent(in) :: n, scale
    integer :: open_ended(*), shaped(:), last, i
    integer, optional :: absent(:)
    !$acc data copyin(heap, scale) copyout(open_ended(1:n), last) copy(shaped, absent, h%owned, h%aimed) if(on)
    !$acc parallel loop
    do i = 1, n
      open_ended(i) = scale * heap(i)
      shaped(i) = i
      h%owned(i) = h%owned(i) + i
      h%aimed(i) = i
      if (present(absent)) absent(i) = 0
    end do
    !$acc serial
    last = open_ended(n)
    !$acc end serial
    !$acc end data
    if (last /= 40) error stop 4
  end subroutine
end program
