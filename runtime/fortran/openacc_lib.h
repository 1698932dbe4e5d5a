! The OpenACC runtime library, for programs that include it. Acclower
! takes this statement anywhere among the declarations.
      use, intrinsic :: openacc
