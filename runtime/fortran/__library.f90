! Procedures that other compilers have built in, and that old programs call without declaring them.
! Those with a binding label are in runtime/fortran-library.c, and the others in Flang's runtime.
! A number may have any kind: a result comes with a descriptor, and the compiler converts a value that is only read.
module __library
  implicit none

  interface etime
    real function etime_function(values) bind(c, name="__acc_f_etime_function")
      real, intent(out) :: values(:)
      !dir$ ignore_tkr(k) values
    end function
    subroutine etime_subroutine(values, time) bind(c, name="__acc_f_etime_subroutine")
      real, intent(out) :: values(:), time(..)
      !dir$ ignore_tkr(k) values, time
    end subroutine
  end interface
  interface dtime
    real function dtime_function(values) bind(c, name="__acc_f_dtime_function")
      real, intent(out) :: values(:)
      !dir$ ignore_tkr(k) values
    end function
    subroutine dtime_subroutine(values, time) bind(c, name="__acc_f_dtime_subroutine")
      real, intent(out) :: values(:), time(..)
      !dir$ ignore_tkr(k) values, time
    end subroutine
  end interface
  interface second
    real function second_function() bind(c, name="__acc_f_second_function")
    end function
    subroutine second_subroutine(time) bind(c, name="__acc_f_second_subroutine")
      real, intent(out) :: time(..)
      !dir$ ignore_tkr(k) time
    end subroutine
  end interface
  interface chdir
    integer function chdir_function(name) bind(c, name="__acc_f_chdir_function")
      character(*), intent(in) :: name
    end function
    subroutine chdir_subroutine(name, status) bind(c, name="__acc_f_chdir_subroutine")
      character(*), intent(in) :: name
      integer, optional, intent(out) :: status(..)
      !dir$ ignore_tkr(k) status
    end subroutine
  end interface
  interface getcwd
    integer function getcwd_function(c) bind(c, name="__acc_f_getcwd_function")
      character(*), intent(out) :: c
    end function
    subroutine getcwd_subroutine(c, status) bind(c, name="__acc_f_getcwd_subroutine")
      character(*), intent(out) :: c
      integer, optional, intent(out) :: status(..)
      !dir$ ignore_tkr(k) status
    end subroutine
  end interface
  interface hostnm
    integer function hostnm_function(c) bind(c, name="__acc_f_hostnm_function")
      character(*), intent(out) :: c
    end function
    subroutine hostnm_subroutine(c, status) bind(c, name="__acc_f_hostnm_subroutine")
      character(*), intent(out) :: c
      integer, optional, intent(out) :: status(..)
      !dir$ ignore_tkr(k) status
    end subroutine
  end interface
  interface unlink
    integer function unlink_function(path) bind(c, name="__acc_f_unlink_function")
      character(*), intent(in) :: path
    end function
    subroutine unlink_subroutine(path, status) bind(c, name="__acc_f_unlink_subroutine")
      character(*), intent(in) :: path
      integer, optional, intent(out) :: status(..)
      !dir$ ignore_tkr(k) status
    end subroutine
  end interface
  interface rename
    integer function rename_function(path1, path2) bind(c, name="__acc_f_rename_function")
      character(*), intent(in) :: path1, path2
    end function
    subroutine rename_subroutine(path1, path2, status) bind(c, name="__acc_f_rename_subroutine")
      character(*), intent(in) :: path1, path2
      integer, optional, intent(out) :: status(..)
      !dir$ ignore_tkr(k) status
    end subroutine
  end interface
  interface idate
    subroutine idate_array(values) bind(c, name="__acc_f_idate")
      integer, intent(out) :: values(:)
      !dir$ ignore_tkr(k) values
    end subroutine
    subroutine idate_parts(month, day, year) bind(c, name="__acc_f_idate_parts")
      integer, intent(out) :: month(..), day(..), year(..)
      !dir$ ignore_tkr(k) month, day, year
    end subroutine
  end interface

  interface
    subroutine flush(unit) bind(c, name="__acc_f_flush")
      integer, optional, intent(in) :: unit
    end subroutine
    subroutine getenv(name, value) bind(c, name="__acc_f_getenv")
      character(*), intent(in) :: name
      character(*), intent(out) :: value
    end subroutine
    integer function system(command) bind(c, name="__acc_f_system")
      character(*), intent(in) :: command
    end function
    integer(8) function time() bind(c, name="__acc_f_time")
    end function
    integer(8) function time8() bind(c, name="__acc_f_time")
    end function
    real function rand(flag) bind(c, name="__acc_f_rand")
      integer, optional, intent(in) :: flag
    end function
    integer function irand(flag) bind(c, name="__acc_f_irand")
      integer, optional, intent(in) :: flag
    end function
    subroutine itime(values) bind(c, name="__acc_f_itime")
      integer, intent(out) :: values(:)
      !dir$ ignore_tkr(k) values
    end subroutine
    integer function access(name, mode) bind(c, name="__acc_f_access")
      character(*), intent(in) :: name, mode
    end function
    integer function ierrno()
    end function
    integer function mclock()
    end function
    real function secnds(x)
      real, intent(in) :: x
    end function
  end interface
end module
