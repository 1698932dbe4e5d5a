! NVTX's ranges, bound to runtime/fortran-nvtx.c.
module nvtx
  implicit none
  interface
    subroutine nvtxStartRange(name, id) bind(c, name='__acc_f_nvtx_start')
      character(*), intent(in) :: name
      integer(4), intent(in), optional :: id
    end subroutine
    subroutine nvtxEndRange() bind(c, name='__acc_f_nvtx_end')
    end subroutine
  end interface
end module
