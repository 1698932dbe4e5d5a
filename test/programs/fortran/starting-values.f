c     The flags that give local variables their first values.
c     flags: -finit-real=-inf -finit-integer=-7 -finit-logical=true -finit-character=65 -finit-derived -fd-lines-as-code
      subroutine locals(n)
      type mixed
        integer :: given = 3, other(2)
        character(2) text
      end type
      type(mixed) m(2)
      real automatic(n), kept
      save kept
      character word*(n)
      complex z
      logical flag
      if (automatic(n) >= -huge(x) .or. kept >= -huge(x)) stop 1
      if (aimag(z) >= -huge(x) .or. k /= -7 .or. .not. flag) stop 2
      if (word /= 'AA' .or. m(2)%text /= 'AA') stop 3
      if (m(2)%given /= 3 .or. m(2)%other(2) /= -7) stop 4
      k = 0
      end

      integer large(100)
      call locals(2)
      call locals(2)
      if (large(100) /= -7) stop 5
d     print '(a)', 'PASS'
      end
