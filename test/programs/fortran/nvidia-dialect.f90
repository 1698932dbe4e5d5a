! Forms that only NVIDIA's compilers take. devices: host multicore emulator
module parts
  implicit none
  logical, parameter :: verbose = .false.
contains
  subroutine halve(x, n)
    !$acc routine vector
    integer, value :: n
    real :: x(n)
    integer :: i
    !$acc loop vector
    do i = 1, n
      x(i) = x(i) / 2
    end do
  end subroutine

  subroutine quarter(x, n)
    !$acc routine worker
    integer, value :: n
    real :: x(n)
    call halve(x, n)
    call halve(x, n)
  end subroutine

  subroutine add_one(x, n)
    !$acc routine gang
    integer, value :: n
    real :: x(n, n)
    integer :: i, j
    !$acc loop vector
    do j = 1, n
      !$acc loop gang
      do i = 1, n
        x(i, j) = x(i, j) + 1
      end do
    end do
  end subroutine

  integer function scaled(k)
    !$acc routine seq
    integer, value :: k
    integer :: factor = 0
    if (k > 4) then
      factor = k
    else
      factor = 2
    end if
    if (verbose .and. k > 0) call complain(k)
    scaled = factor * k
  end function

  subroutine complain(k)
    integer :: k
    open (k, file='complaint')
  end subroutine
end module

program dialect
  use parts
  use openacc
  implicit none
  type box
    real, pointer :: v(:)
  end type
  type(box) :: b
  real, target :: t(4) = 1
  real :: a(40, 40), work(40), total
  integer :: i, j, k, counts(8), yes, no
  logical :: flag
  character(8) :: word
  real :: sqrt

  a = 8
  !$acc parallel loop gang vector copy(a) &
  !$acc
  do j = 1, 40
    call quarter(a(:, j), 40)
    !$acc loop vector
    do i = 1, 40
      a(i, j) = a(i, j) + 1
    end do
  end do
  !$acc compare(a)
  if (any(a /= 3)) stop 1

  ! Each gang would run the whole nest, if the gangs stayed with the inner loop.
  !$acc parallel num_gangs(3) copy(a) async(1) async(1)
  !$acc loop worker
  do j = 1, 40
    !$acc loop gang
    do i = 1, 40
      a(i, j) = a(i, j) + 1
    end do
  end do
  !$acc end parallel
  !$acc wait
  !$acc parallel num_gangs(3) copy(a)
  call add_one(a, 40)
  !$acc end parallel
  if (any(a /= 5)) stop 2

  !$acc parallel loop copyout(counts)
  do i = 1, 8
    counts(i) = scaled(i)
    if (verbose) then
      call complain(i)
    else if (i > 99) then
      counts(i) = 0
    end if
  end do
  if (any(counts /= [2, 4, 6, 8, 25, 36, 49, 64])) stop 3

  k = 99
  !$acc parallel num_gangs(3) copy(a)
  !$acc loop gang vector reduction(min:k)
  do j = 1, 40
    a(1, j) = a(1, j) + 1
    if (j == 7) then
      k = j
      exit
    end if
  end do
  !$acc end parallel
  if (k /= 7 .or. sum(a(1, :)) /= 207) stop 10

  work = -1
  total = 1
  k = 7
  !$acc kernels private(work, k) reduction(+:total)
  k = 2
  do i = 1, 40
    work(i) = k
  end do
  !$acc loop seq independent
  do i = 2, 40
    work(i) = work(i) + work(i - 1)
  end do
  total = total + work(40)
  !$acc end kernels
  if (total /= 81 .or. k /= 7 .or. any(work /= -1)) stop 4

  b%v => t
  !$acc enter data copyin(t) copyin(b)
  !$acc enter data attach(b%v(1:4))
  associate (v => b%v)
    !$acc exit data detach(v)
    !$acc enter data attach(v)
  end associate
  !$acc serial present(b) copyout(word)
  b%v(2) = 9
  word = adjustl('  ab')
  if (trim(word) == 'ab' .and. index(word, 'b') == len_trim(word)) b%v(3) = sqrt(16.)
  !$acc end serial
  !$acc exit data detach(b%v) copyout(t) delete(b)
  if (any(t /= [1, 9, 4, 1])) stop 5

  yes = 2
  no = 0
  flag = .true.
  if (no) stop 6
  if (.not. yes) stop 7
  if (yes .and. no) stop 8
  if (flag == no) stop 9
  print *, 'PASS'
end program
