C     Uses modules that come later, in the other source form.
#define STEPS 3
      PROGRAM MAIN
      USE SOLVER, ONLY: FIELD => U, RELAX => SMOOTH, SETUP
      IMPLICIT NONE
      INCLUDE 'sizes.fh'
      INCLUDE 'openacc_lib.h'
      INTEGER I, K
      REAL TOTAL
      CALL SETUP(N)
      IF (.NOT. ACC_IS_PRESENT(FIELD)) STOP 1
      DO 10 K = 1, STEPS
C$ACC PARALLEL LOOP
#ifdef _OPENACC
*$ACC&   GANG VECTOR
#endif
      DO 10 I = 1, N
         CALL RELAX(I)
   10 CONTINUE
      TOTAL = 0
!$ACC KERNELS COPY(/WEIGHT/)
      TOTAL = SUM(FIELD)
      SCALE = 0.5
!$ACC END KERNELS
      IF (TOTAL * SCALE .NE. 82.5) STOP 2
      WRITE (*, '(A)') 'PASS'
      END
