! The procedures that old programs take from their compiler without declaring them.
! devices: host
program library
  implicit none
  character(256) :: folder, value
  real :: times(2), total, first
  integer :: status, unit, today(3)

  call etime(times, total)
  if (total /= sum(times) .or. second() < total .or. dtime(times) < 0) stop 1
  if (getcwd(folder) /= 0 .or. folder(1:1) /= "/" .or. chdir("no such folder") == 0) stop 2
  call getenv("NO_SUCH_VARIABLE", value)
  if (value /= "" .or. iargc() /= 0 .or. time() < 1000000000) stop 3

  open (newunit=unit, file="library-old.tmp")
  call flush(unit)
  close (unit)
  call rename("library-old.tmp  ", "library-new.tmp", status)
  if (status /= 0 .or. access("library-new.tmp", "r") /= 0) stop 4
  if (unlink("library-new.tmp") /= 0 .or. unlink("library-old.tmp") == 0) stop 5

  call srand(7)
  first = rand()
  call srand(7)
  if (rand() /= first .or. first < 0 .or. first >= 1 .or. irand() < 0) stop 6
  call idate(today)
  if (today(2) < 1 .or. today(2) > 12 .or. complex(1d0, 2) /= (1, 2)) stop 7
  call one_thread
  print "(a)", "PASS"
contains
  subroutine one_thread
    use omp_lib
    integer(omp_lock_kind) :: lock
    real(8) :: start
    start = omp_get_wtime()
    call omp_set_num_threads(4)
    if (omp_get_max_threads() /= 1 .or. omp_get_thread_num() /= 0 .or. omp_in_parallel()) stop 8
    call omp_init_lock(lock)
    if (.not. omp_test_lock(lock)) stop 9
    if (omp_test_lock(lock) .or. omp_get_wtime() < start) stop 10
  end subroutine
end program
