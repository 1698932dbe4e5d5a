#define TEN 10
      subroutine fixed(total, last)
      integer total
      common /work/ ia, ib
      ia = 1
      i = -1
      total = 0
c$    total = total +
c$   &  TEN
*$ 20 continue
c$ not code
C$OMP PARALLELDO PRIVATE(/WORK/)
C$OMP+REDUCTION(+:TOTAL)
      do 10 i = 1, TEN
        ia = i
   10 total = total + ia
      last = i * ia
      end
