! OpenMP's runtime routines, which many OpenACC programs call for a timer. They are in runtime/openmp.c.
module omp_lib
  implicit none

  integer, parameter :: omp_lock_kind = 4, omp_nest_lock_kind = 8, omp_integer_kind = 4, omp_logical_kind = 4
  integer, parameter :: openmp_version = 201511

  interface
    real(8) function omp_get_wtime() bind(c)
    end function
    real(8) function omp_get_wtick() bind(c)
    end function
    integer function omp_get_num_procs() bind(c)
    end function
    integer function omp_get_num_threads() bind(c)
    end function
    integer function omp_get_max_threads() bind(c)
    end function
    integer function omp_get_thread_limit() bind(c)
    end function
    integer function omp_get_thread_num() bind(c)
    end function
    integer function omp_get_level() bind(c)
    end function
    integer function omp_get_num_teams() bind(c)
    end function
    integer function omp_get_team_num() bind(c)
    end function
    integer function omp_get_max_task_priority() bind(c)
    end function
    logical function omp_get_cancellation() bind(c)
    end function
    integer function omp_get_active_level() bind(c)
    end function
    integer function omp_get_max_active_levels() bind(c)
    end function
    integer function omp_get_default_device() bind(c)
    end function
    integer function omp_get_num_devices() bind(c)
    end function
    integer function omp_get_device_num() bind(c)
    end function
    integer function omp_get_initial_device() bind(c)
    end function
    logical function omp_in_parallel() bind(c)
    end function
    logical function omp_get_dynamic() bind(c)
    end function
    logical function omp_get_nested() bind(c)
    end function
    logical function omp_is_initial_device() bind(c)
    end function
    subroutine omp_set_num_threads(num_threads) bind(c)
      integer, value :: num_threads
    end subroutine
    subroutine omp_set_max_active_levels(max_levels) bind(c)
      integer, value :: max_levels
    end subroutine
    subroutine omp_set_default_device(device_num) bind(c)
      integer, value :: device_num
    end subroutine
    subroutine omp_set_dynamic(dynamic_threads) bind(c)
      logical, value :: dynamic_threads
    end subroutine
    subroutine omp_set_nested(nested) bind(c)
      logical, value :: nested
    end subroutine
    subroutine omp_init_lock(svar) bind(c)
      integer(4), intent(out) :: svar
    end subroutine
    subroutine omp_destroy_lock(svar) bind(c)
      integer(4), intent(inout) :: svar
    end subroutine
    subroutine omp_set_lock(svar) bind(c)
      integer(4), intent(inout) :: svar
    end subroutine
    subroutine omp_unset_lock(svar) bind(c)
      integer(4), intent(inout) :: svar
    end subroutine
    logical function omp_test_lock(svar) bind(c)
      integer(4), intent(inout) :: svar
    end function
    subroutine omp_init_nest_lock(nvar) bind(c)
      integer(8), intent(out) :: nvar
    end subroutine
    subroutine omp_destroy_nest_lock(nvar) bind(c)
      integer(8), intent(inout) :: nvar
    end subroutine
    subroutine omp_set_nest_lock(nvar) bind(c)
      integer(8), intent(inout) :: nvar
    end subroutine
    subroutine omp_unset_nest_lock(nvar) bind(c)
      integer(8), intent(inout) :: nvar
    end subroutine
    integer function omp_test_nest_lock(nvar) bind(c)
      integer(8), intent(inout) :: nvar
    end function
  end interface
end module
