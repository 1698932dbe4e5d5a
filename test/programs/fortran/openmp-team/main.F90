! With -fopenmp, conditional lines are compiled, and a team of one thread still has private copies.
! flags: -fopenmp
#define TWO 2
program team
  use state
  !$ use omp_lib
  type pair
    integer :: a = 7
    real, allocatable :: b(:)
  end type
  integer, allocatable :: sized(:), unsized(:)
  integer, pointer :: p
  integer, target :: t
  integer :: table(3), large(1000000)
  character(3) :: word
  logical :: any
  complex :: z
  type(pair) :: fresh, copied

  k = 1
  !$ k = TWO + &
  !$& TWO
#ifdef _OPENMP
  k = k + 10
#endif
  if (k /= 14) stop 1
  call fixed(k, i)
  if (k /= 65 .or. i /= -1) stop 2

  allocate(sized(0:2), source=5)
  x = 1; y = 2; i = -1; t = 3; p => t; word = 'abc'; large = 4
  fresh%a = 0; copied = pair(1, [2.])
  !$omp parallel private(x, unsized, fresh) &
  !$omp& firstprivate(y, sized, p, word, copied, large) num_threads(1)
  x = 10
  allocate(unsized(2))
  k = y + sized(0) + p + fresh%a + copied%b(1) + omp_get_level() + large(9)
  if (word /= 'abc' .or. lbound(sized, 1) /= 0) stop 3
  y = 0; sized = 0; word = ''; copied%b = 0; large = 0
  nullify(p)
  do i = 1, 2
  end do
  !$omp end parallel
  if (x /= 1 .or. y /= 2 .or. k /= 24 .or. i /= -1 .or. omp_get_level() /= 0) stop 4
  if (sized(2) /= 5 .or. allocated(unsized) .or. .not. associated(p) .or. word /= 'abc') stop 5
  if (copied%b(1) /= 2 .or. large(9) /= 4) stop 6

  j = -1
  !$omp parallel do default(private) shared(table) lastprivate(k)
  do i = 1, 3
    unseen = i
    x = unseen
    plain = 5
    own = 2
    do j = 1, 2
      table(i) = x + j
    end do
    k = i
  end do
  !$omp end parallel do
  if (x /= 1 .or. i /= -1 .or. j /= -1 .or. k /= 3 .or. table(3) /= 5 .or. plain /= 1 .or. own /= 2) stop 7

  k = 5; x = -3; any = .true.; z = (0, 2); m = 12
  !$omp parallel reduction(+:k, table, sized) reduction(max:x) reduction(.or.:any) reduction(*:z) reduction(iand:m)
  if (k /= 0 .or. x > -1e30 .or. any .or. z /= 1 .or. m /= -1 .or. sum(table) + sum(sized) /= 0) stop 8
  !$omp single
  k = 1; x = -7; z = (0, 1); m = 6; table(1) = 10; sized(0) = 1
  !$omp end single nowait
  !$omp end parallel
  if (k /= 6 .or. x /= -3 .or. .not. any .or. z /= -2 .or. m /= 4 .or. table(1) /= 13 .or. sized(0) /= 6) stop 9

  !$omp target parallel map(tofrom: m) shared(m)
  k = 0; m = 0; table = 0
  !$omp end target parallel
  if (k /= 6 .or. m /= 0 .or. table(1) /= 0) stop 10
  call tasks(table, 3)
  if (table(1) /= 0 .or. table(2) /= 1) stop 11
  print '(a)', 'PASS'
end program

subroutine tasks(a, n)
  integer :: a(n), lost
  lost = 0
  !$omp task
  lost = 1
  a(1) = 1
  !$omp end task
  !$omp parallel private(y)
  !$omp master
  y = 0
  !$omp task
  y = 1
  a(2) = 1
  !$omp end task
  !$omp taskwait
  if (y /= 0 .or. lost /= 0) stop 12
  !$omp end master
  !$omp end parallel
end subroutine
