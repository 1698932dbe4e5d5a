!mod$ v1 sum:cdca1dce03994ab6
module rules
implicit none
contains
pure integer function fate(alive, neighbours)
!$acc routine seq
integer, value :: alive
integer, value :: neighbours
end
end
