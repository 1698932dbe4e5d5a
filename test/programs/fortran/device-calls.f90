! Device code that Flang would leave to its runtime: packed sections, strings, constructors and `stop`.
module device_calls
  implicit none
  type particle
    real :: x(2) = 0
    character(2) :: tag = "ab"
  end type
contains
  subroutine push(two, weights, names)
    !$acc routine seq
    type(particle) :: two(2)
    real, optional :: weights(2)
    character(*), optional :: names(2)
    two(2)%x = two(1)%x + 1
    if (present(weights)) weights(2) = weights(1) + 1
    if (present(names)) names(2) = names(1)
  end subroutine

  subroutine forward(some, weights, names)
    !$acc routine seq
    type(particle) :: some(:)
    real, optional :: weights(:)
    character(*), optional :: names(:)
    call push(some, weights, names)
  end subroutine

  function ramp(n)
    !$acc routine seq
    integer, intent(in) :: n
    integer :: ramp(n), i
    integer, allocatable :: grown(:)
    if (n < 0) error stop "negative size"
    grown = [(i, -i, i = 1, n)]
    grown = grown(::2)
    ramp = grown
  end function
end module

program main
  use device_calls
  implicit none
  type(particle) :: p(3, 2)
  real :: w(3)
  character(3) :: names(3)
  integer :: counts(4), i
  logical :: order(4)

  w = [1, 0, 0]
  names = ["one", "two", "six"]
  !$acc serial copy(p, w, names) copyout(order)
  p(1, 1) = particle([w(1), 2.], "b")
  call forward(p(1, :))
  call forward(p(::2, 2), w(::2), names(::2))
  order = [p(1, 1)%tag > p(2, 1)%tag, p(1, 1)%tag == "b", names(2) < names(1), llt(names(1)(:2), names(1))]
  !$acc end serial
  !$acc parallel loop copyout(counts)
  do i = 1, 4
    counts(i) = sum(ramp(i) * 2)
    if (counts(i) < 0) stop 2
  end do
  if (any(p(3, 2)%x /= [3, 4]) .or. any(w /= [1, 0, 2]) .or. any(names /= ["one", "two", "one"])) stop 3
  if (any(order .neqv. [.true., .true., .false., .true.]) .or. any(counts /= [2, 6, 12, 20])) stop 4
  print "(a)", "PASS"
end program
