C     MOMENTS OF EXP(-X) ON (0,B) BY SIMPSON'S RULE, AGAINST THE
C     RECURRENCE FROM INTEGRATION BY PARTS.
      PROGRAM SIMMOM
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      PARAMETER (NP = 2000, NM = 6)
      COMMON /MESH/ X(0:NP), W(0:NP)
      DIMENSION RES(NM)
      DATA B /3.0D0/, TOL /1.0D-9/
C
      H = B / NP
      DO 10 I = 0, NP
         X(I) = I * H
         W(I) = (2 + 2*MOD(I,2)) * H / 3.0D0
   10 CONTINUE
      W(0)  = H / 3.0D0
      W(NP) = H / 3.0D0
C
      CALL MOMENT(NP, X, W, NM, RES)
C
      EXACT = 1.0D0 - DEXP(-B)
      DO 20 K = 1, NM
         EXACT = K*EXACT - B**K * DEXP(-B)
         WRITE (*,900) K, RES(K)
         IF (.NOT. DABS(RES(K)-EXACT) .LT. TOL) GO TO 99
   20 CONTINUE
      WRITE (*,'(A)') 'PASS'
      STOP
   99 WRITE (*,'(A)') 'FAIL'
      STOP 1
  900 FORMAT (' MOMENT', I3, F16.8)
      END
C
      SUBROUTINE MOMENT(N, X, W, M, RES)
      IMPLICIT DOUBLE PRECISION (A-H,O-Z)
      DIMENSION X(0:N), W(0:N), RES(M)
C$ACC PARALLEL LOOP GANG PRIVATE(S)
C$ACC&  COPYIN(X, W)
C$ACC&  COPYOUT(RES)
      DO 40 K = 1, M
         S = 0.0D0
C$ACC LOOP VECTOR REDUCTION(+:S)
         DO 30 I = 0, N
            S = S + W(I) * X(I)**K
     &            * DEXP(-X(I))
   30    CONTINUE
         RES(K) = S
   40 CONTINUE
      RETURN
      END

c devices: host multicore emulator
