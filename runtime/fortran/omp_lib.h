! OpenMP's runtime routines, for programs that include them. Acclower
! takes this statement anywhere among the declarations.
      use, intrinsic :: omp_lib
