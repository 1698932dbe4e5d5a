C     Storage association, entries, implicit interfaces and branches.
      PROGRAM LEGACY
      IMPLICIT REAL*8 (D)
      COMMON /STATE/ KOUNT, TABLE(3), NAME
      COMMON LOOSE(2)
      CHARACTER NAME*4, PAD*6, JOIN*5, WORD*3
      INTEGER WHOLE(6), PART(2), BITS
      EQUIVALENCE (WHOLE(3), PART), (X, BITS)
      DIMENSION DM(2,3), KRAY(2)
      POINTER (IADDR, KRAY)
      EXTERNAL PAD, SQUARE
      DATA WHOLE /2*1, 4*0/, ((DM(I,J), I=1,2), J=1,3) /6*1.5D0/
      HYPOT2(A, B) = A*A + B*B
      JOIN(WORD) = WORD // '!'

      CALL CHECK(1, KOUNT .EQ. 3 .AND. TABLE(2) .EQ. 2.5)
      CALL CHECK(2, NAME .EQ. 'INIT')
      PART(2) = 9
      WHOLE(2:5) = WHOLE(1:4)
      X = 1.0
      CALL CHECK(3, PART(1) .EQ. 1 .AND. WHOLE(5) .EQ. 9)
      CALL CHECK(4, BITS .EQ. 1065353216)
      CALL CHECK(5, HYPOT2(3.0, X + 3) .EQ. 25)
      CALL CHECK(6, JOIN('ABCDE') .EQ. 'ABC!')
      CALL SCALE(DM(1,2), 2, 2, 2D0)
      CALL CHECK(7, DM(2,1) .EQ. 1.5 .AND. DM(2,3) .EQ. 3)
      CALL SHARE
      CALL CHECK(8, LOOSE(2) .EQ. 6 .AND. KOUNT .EQ. 4)
      CALL CHECK(9, PAD('AB') .EQ. 'AB****')
      CALL USEPAD(PAD)
      CALL CHECK(10, TWICE(SQUARE, 3.0) .EQ. 81)
      CALL START(10)
      CALL ADVANC(WHOLE, 2)
      CALL CHECK(11, WHOLE(2) .EQ. 12 .AND. NEGATE(2.0) .EQ. -2)
      IADDR = LOC(WHOLE(2))
      KRAY(2) = KRAY(1) + 1
      CALL CHECK(12, WHOLE(3) .EQ. 13)

      N = 0
      DO 10 I = 1, 3
      DO 10 J = I, 1, -1
        IF (J .EQ. 2) GO TO 10
        N = N + J
   10 CONTINUE
      CALL CHECK(13, N .EQ. 6 .AND. I .EQ. 4 .AND. J .EQ. 0)
      DO 20 I = 5, 4
   20 N = -1
      DO 25 X = 0.5, 1.6, 0.5
   25 N = N + 1
      CALL CHECK(14, N .EQ. 9 .AND. I .EQ. 5)
      N = 0
   30 N = N + 1
      GO TO (30, 40, 30), N
      ASSIGN 60 TO LABEL
      GO TO LABEL
   40 IF (N - 2) 50, 30, 50
   50 CALL CHECK(15, .FALSE.)
   60 CALL PICK(N - 2, *50, *70)
      GO TO 50
   70 CALL PICK(0, *50, *50)
      CALL FLOW
      PRINT '(A)', 'PASS'
      END

      BLOCK DATA
      COMMON /STATE/ KOUNT, TABLE(3), NAME
      CHARACTER*4 NAME
      DATA KOUNT, TABLE, NAME /3, 3*2.5, 'INIT'/
      END

      SUBROUTINE CHECK(NUMBER, HOLDS)
      LOGICAL HOLDS
      IF (HOLDS) RETURN
      PRINT *, 'FAIL', NUMBER
      STOP 1
      END

      SUBROUTINE SCALE(A, LDA, N, BY)
      DOUBLE PRECISION A(LDA, *), BY
      A(:, :N) = A(:, :N) * BY
      END

      SUBROUTINE SHARE
      COMMON /STATE/ K(4)
      COMMON FIRST, L(9)
      K(1) = K(1) + 1
      L = 6
      END

      CHARACTER*(*) FUNCTION PAD(TEXT)
      CHARACTER*(*) TEXT
      PAD = TEXT // REPEAT('*', LEN(PAD))
      END

      SUBROUTINE USEPAD(F)
      CHARACTER*(*) F
      EXTERNAL F
      CALL CHECK(90, F('X') .EQ. 'X*****')
      END

      FUNCTION TWICE(F, X)
      TWICE = F(F(X))
      END

      FUNCTION SQUARE(X)
      SQUARE = X**2
      RETURN
      ENTRY NEGATE(X)
      NEGATE = -X
      END

      SUBROUTINE START(N0)
      DIMENSION LIST(N), WORK(N)
      SAVE NEXT
      NEXT = N0
      RETURN
      ENTRY ADVANC(LIST, N)
      DO I = 1, N
        WORK(I) = NEXT + I
        LIST(I) = WORK(I)
      END DO
      END

      SUBROUTINE PICK(N, *, *)
      IF (N .GT. 0) RETURN N
      END

      SUBROUTINE FLOW
      CHARACTER*2 KEYS(3)
      INTEGER A(3, 3)
      VOLATILE N
      DATA KEYS /'A', 'MM', 'ZZ'/
      N = 0
      OUTER: DO I = 1, 10
        DO J = 1, 10
          IF (J .GT. I) CYCLE OUTER
          IF (I .EQ. 4) EXIT OUTER
          SELECT CASE (I * J)
          CASE (:1, 9)
            N = N + 1
          CASE DEFAULT
            N = N + 100
          CASE (2:3)
            N = N + 10
          END SELECT
        END DO
      END DO OUTER
      CALL CHECK(91, N .EQ. 222 .AND. I .EQ. 4 .AND. J .EQ. 1)
      DO I = 1, 3
        SELECT CASE (KEYS(I) // ' ')
        CASE ('A')
          N = 1
        CASE ('B':'N')
          N = N * 5
        END SELECT
      END DO
      A = 0
      K = 2
      DO CONCURRENT (I = 1:3, J = 3:1:-2, I .NE. J) LOCAL_INIT(K)
        IF (I .EQ. 2) CYCLE
        K = K + I
        A(I, J) = K
      END DO
      CALL CHECK(92, N .EQ. 5 .AND. SUM(A) .EQ. 8 .AND. K .EQ. 2)
      END
