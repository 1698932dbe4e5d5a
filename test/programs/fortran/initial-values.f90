! Arrays of strings that repeat an initial value, as variables, constants and components.
! devices: host
module tables
  implicit none
  character(3) :: pairs(2, 3) = "ab", blanks(100000) = " ", high(3) = ["a", "b", "b"] // char(200), empty(2) * 0 = ""
  character(2, 4) :: wide(4) = 4_"xy"
  character :: letters(2, 2) = reshape(["a", "b", "c", "d"], [2, 2])
  type card
    character(2) :: marks(2, 2) = "pq"
  end type
  type(card) :: cards(2)
end module

program initial_values
  use tables
  implicit none
  character(4), parameter :: words(3) = ["abc ", "abc ", "de  "]
  integer :: two

  two = command_argument_count() + 2
  if (any(pairs /= "ab ") .or. any(blanks /= "") .or. any(wide /= 4_"xy") .or. len(empty) /= 0) stop 1
  if (high(3) /= "b" // char(200) .or. letters(two, 1) // letters(1, two) /= "bc") stop 2
  if (any(cards(two)%marks /= "pq") .or. words(two) // words(two + 1) /= "abc de") stop 3
  print "(a)", "PASS"
end program
