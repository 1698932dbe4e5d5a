! Tiled general matrix product C = alpha*A*B + beta*C, compared with MATMUL.
PROGRAM Tiled_Gemm
   IMPLICIT NONE
   INTEGER, PARAMETER :: RK = KIND(1.0D0), M = 45, N = 38, L = 27
   REAL(RK), ALLOCATABLE :: A(:,:), B(:,:), C(:,:), Ref(:,:)
   REAL(RK) :: Biggest
   INTEGER :: I, J

   A = RESHAPE([(REAL(MOD(7*I, 13) - 6, RK), I = 1, M*L)], [M, L])
   B = RESHAPE([(REAL(MOD(I*I, 11) - 4, RK), I = 1, L*N)], [L, N])
   C = RESHAPE([(REAL(MOD(I, 5), RK), I = 1, M*N)], [M, N])
   Ref = 2*MATMUL(A, B) - 0.5_RK*C
   Biggest = 0

   !$ACC DATA COPYIN(A, B) COPY(C)
   CALL Gemm(M, N, L, 2.0_RK, A, B, -0.5_RK, C)
   !$ACC PARALLEL LOOP COLLAPSE(2) REDUCTION(MAX:Biggest) DEFAULT(PRESENT)
   DO J = 1, N
      DO I = 1, M
         Biggest = MAX(Biggest, ABS(C(I,J)))
      END DO
   END DO
   !$ACC END PARALLEL LOOP
   !$ACC END DATA

   ! Every entry is a small multiple of one half, so the comparison is exact.
   IF (ANY(C /= Ref) .OR. Biggest /= MAXVAL(ABS(Ref))) THEN
      PRINT '(A,I0)', 'FAIL: wrong entries ', COUNT(C /= Ref)
      ERROR STOP
   END IF
   PRINT '(A)', 'PASS'

CONTAINS

   SUBROUTINE Gemm(Rows, Cols, Inner, Alpha, X, Y, Beta, Z)
      INTEGER, INTENT(IN) :: Rows, Cols, Inner
      REAL(RK), INTENT(IN) :: Alpha, Beta, X(Rows,Inner), Y(Inner,Cols)
      REAL(RK), INTENT(INOUT) :: Z(Rows,Cols)
      REAL(RK) :: T
      INTEGER :: I, J, K
      !$ACC PARALLEL LOOP TILE(8,4) PRIVATE(T) &
      !$ACC&   PRESENT(X, Y, Z)
      DO J = 1, Cols
         DO I = 1, Rows
            T = 0
            !$ACC LOOP SEQ
            DO K = 1, Inner
               T = T + X(I,K)*Y(K,J)
            END DO
            Z(I,J) = Alpha*T + Beta*Z(I,J)
         END DO
      END DO
   END SUBROUTINE Gemm

END PROGRAM Tiled_Gemm

! devices: host multicore emulator
