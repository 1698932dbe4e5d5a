C     Fortran 77 as old codes have it.
C     devices: host
      PROGRAM LEGACY
      IMPLICIT DOUBLE PRECISION (A-H, O, P, R-Z)
      IMPLICIT CHARACTER*6 (Q)
      PARAMETER (N = 4, HALF = 1D0 / 2)
      INTEGER*2 SHORT(4)
      INTEGER WORD, FILL(3, 3)
      LOGICAL EVEN
      REAL*4 SINGLE /1.5/
      COMPLEX*16 Z
      CHARACTER LINE*24, NAMES(2)*3, JOINED*6, CUT*2
      DIMENSION GRID(0:N, -1:1), FLAT(15)
      COMMON /STATE/ STEP, KOUNT, TABLE(2) // BLANK
      EQUIVALENCE (GRID, FLAT), (NAMES, JOINED), (SHORT(3), WORD)
      EXTERNAL TWICE
      INTRINSIC DSQRT
      DATA FILL /9 * 0/, NAMES /'abc', 'de'/, SHORT /1, 2, 3, 0/
      DATA ((GRID(I, J), I = 0, N), J = -1, 1) /5 * 1D0, 10 * -2D0/
      AREA(X, Y) = HALF * X * Y + STEP
      EVEN(K) = MOD(K, 2) .EQ. 0
      CUT(Q) = Q(2:)
C
      IF (FLAT(5) .NE. 1 .OR. FLAT(6) .NE. -2) STOP 1
      IF (JOINED .NE. 'abcde' .OR. WORD .NE. 3) STOP 2
      IF (KOUNT .NE. 7 .OR. TABLE(2) .NE. 4.OR.STEP.NE..25D0) STOP 3
      IF (AREA(3D0, AREA(2D0, 1D0)) .NE. 2.125D0) STOP 4
      IF (.NOT. EVEN(N) .OR. CUT('uvwxyz') .NE. 'vw') STOP 5
      DO 10 I = 1, 3
      DO 10 J = 1, I
         IF (I .EQ. 3 .AND. J .EQ. 2) GO TO 10
         FILL(I, J) = I * 1 0 + J
   10 CONTINUE
      IF (FILL(3, 2) .NE. 0 .OR. FILL(3, 3) .NE. 33) STOP 6
      IF (I .NE. 4 .OR. J .NE. 4) STOP 7
      DO 20 K = 1.5
      IF (DO20K .NE. 1.5) STOP 8
      K = 0
   20 K = K + 1
      GO TO (20, 20, 30), K
      STOP 9
   30 IF (K - 3) 90, 40, 90
   40 ASSIGN 50 TO JUMP
      GO TO JUMP, (90, 50)
   50 CALL PICK(2, *90, *60)
      STOP 10
   60 IF (APPLY(TWICE, 3D0) + APPLY(DSQRT, 16D0) .NE. 10) STOP 11
      CALL RESET(5)
      CALL BUMP
      CALL BUMP
      IF (KOUNT .NE. 7 .OR. NEXT() + NEXT() .NE. 3) STOP 12
      Z = DCMPLX(SINGLE, -2) * (0, 1)
      IF (DREAL(Z) .NE. 2 .OR. DIMAG(Z) .NE. 1.5) STOP 13
      IF (AMAX0(1, 3) + MIN1(2.5, 9.) + IDNINT(1.5D0) .NE. 7) STOP 14
      WRITE (LINE, 70) (FILL(I, 1), I = 1, 2), HALF
   70 FORMAT (4HIt's, 2I3, 1X,
     &   1PD9.2)
      IF (LINE .NE. 'It''s 11 21  5.00D-01') STOP 16
      PRINT *, 'PASS'
      STOP
   90 STOP 15
      END

      BLOCK DATA
      DOUBLE PRECISION STEP, TABLE
      COMMON /STATE/ STEP, KOUNT, TABLE(2)
      DATA STEP, KOUNT, TABLE(2) /.25D0, 7, 4/
      END

      SUBROUTINE PICK(I, *, *)
      RETURN I
      END

      DOUBLE PRECISION FUNCTION TWICE(X)
      DOUBLE PRECISION X
      TWICE = 2 * X
      END

      REAL*8 FUNCTION APPLY(F, X)
      REAL*8 F, X
      APPLY = F(X)
      END

      SUBROUTINE RESET(I)
      REAL*8 STEP, TABLE
      COMMON /STATE/ STEP, KOUNT, TABLE(2)
      KOUNT = I - 1
      ENTRY BUMP
      KOUNT = KOUNT + 1
      END

      FUNCTION NEXT()
      SAVE
      DATA LAST /0/
      LAST = LAST + 1
      IF (LAST .EQ. 1) KEPT = 0
      KEPT = KEPT + 1
      NEXT = KEPT
      END
