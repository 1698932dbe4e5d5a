! Numeric, bit, real-model, string and IEEE functions, on variables so that nothing is folded.
! devices: host
program elemental_intrinsics
  use, intrinsic :: ieee_arithmetic
  use, intrinsic :: iso_fortran_env
  implicit none
  integer :: failures = 0
  call numbers(7, -3, 2.5, -0.75d0)
  call powers(3, 1.5d0, (1.0d0, 2.0d0))
  call complexes((0.5d0, -1.25d0), (3.0, 4.0))
  call bits(-6, 5_1, 4, 32)
  call real_model(12.0, 0.0d0)
  call strings('  ab cab  ', 'ab', .true.)
  call optionals(3, 'abab')
  call optionals(3, 'abab', 9, .true., 2.0, [4, -1])
  call ieee(1.0d0, 0.0d0)
  if (failures > 0) error stop
  print '(a)', 'PASS'
contains
  subroutine check(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds(:)
    if (all(holds)) return
    print *, 'FAIL ', what, holds
    failures = failures + 1
  end subroutine

  elemental logical function near(a, b)
    complex(8), intent(in) :: a, b
    near = abs(a - b) <= 1d-14 * abs(b)
  end function

  elemental logical function same(a, b)
    real(8), intent(in) :: a, b
    same = abs(a - b) <= 1d-14 * abs(b)
  end function

  subroutine numbers(i, j, x, d)
    integer :: i, j
    real :: x
    real(8) :: d
    call check('mod', [mod(i, j) == 1, modulo(i, j) == -2, modulo(-i, -j) == 2, mod(-x, 2.0) == -0.5, &
                       modulo(d, 0.5d0) == 0.25d0, modulo(x, -1.0) == -0.5, mod(1d22 * abs(d) / 0.75d0, 7d0) == 4])
    call check('sign', [sign(i, j) == -7, sign(j, 0) == 3, sign(x, -0.0) == -2.5, abs(j) == 3, abs(d) == 0.75d0, &
                        dim(i, j) == 10, dim(j, i) == 0, dim(x, 1.0) == 1.5, dprod(x, x) == 6.25d0])
    call check('round', [nint(x) == 3, nint(-x, 8) == -3, floor(d) == -1, ceiling(d) == 0, aint(-x) == -2, &
                         anint(-x, 8) == -3, int(d) == 0, idnint(d) == -1])
    call check('extremes', [max(i, j, 4) == 7, min(i, j) == -3, max(x, 3.0) == 3, amax0(i, j) == 7.0, &
                            all(max([i, j], 0) == [7, 0]), merge(i, j, x > 0) == 7, all(merge(1, 2, [i, j] > 0) == [1, 2])])
    call check('elementary', same([sin(d), cos(d), tan(d), asin(d), acos(d), atan(d), atan2(d, -1d0), exp(d), log(-d), &
                                   log10(-d), sqrt(-d), sinh(d), cosh(d), tanh(d), asinh(d), acosh(1 - d), atanh(d)], &
                                  [sin(-.75d0), cos(-.75d0), tan(-.75d0), asin(-.75d0), acos(-.75d0), atan(-.75d0), &
                                   atan2(-.75d0, -1d0), exp(-.75d0), log(.75d0), log10(.75d0), sqrt(.75d0), sinh(-.75d0), &
                                   cosh(-.75d0), tanh(-.75d0), asinh(-.75d0), acosh(1.75d0), atanh(-.75d0)]))
    call check('special', same([erf(d) + erfc(d), gamma(dble(i)), log_gamma(dble(i)), hypot(d, 1d0), sind(40 * d), &
                                atan2d(d, d), erfc_scaled(d), bessel_jn(1, d), bessel_yn(0, -d), bessel_jn(0, 1, d)], &
                               [1d0, 720d0, log(720d0), 1.25d0, -0.5d0, -135d0, exp(d * d) * erfc(d), bessel_j1(d), &
                                bessel_y0(-d), bessel_j0(d), bessel_j1(d)]))
    call check('range', [out_of_range(i * 20, 0_1), .not. out_of_range(i, 0_1), out_of_range(x * 51, 0_1, .true.), &
                         .not. out_of_range(x * 51, 0_1), out_of_range(d * 1d300, x), is_iostat_end(j + 2)])
  end subroutine

  subroutine powers(n, d, z)
    integer :: n
    real(8) :: d
    complex(8) :: z
    call check('integer powers', [n**2 == 9, n**n == 27, 2**(-n) == 0, (-1)**(-n) == -1, (n - 2)**(-n) == 1, n**(n - 3) == 1, &
                                  2_8**(20 * n) == 1152921504606846976_8, n**(-1) == 0])
    call check('real powers', [d**2 == 2.25d0, d**n == 3.375d0, (d + 0.5d0)**(-n) == 0.125d0, same(d**d, d * sqrt(d)), &
                               (-d)**5 == -7.59375d0, (d + 0.5d0)**(-2) == 0.25d0])
    call check('complex powers', [z**n == (-11d0, -2d0), near(z**(-n), 1 / (-11d0, -2d0)), near(z**(2d0, 0d0), z * z), &
                                  (z - z)**z == 0, near(z / (z * 1d300), (1d-300, 0d0)), near(z / (4d0, 3d0), (0.4d0, 0.2d0))])
  end subroutine

  subroutine complexes(z, c)
    complex(8) :: z
    complex :: c
    complex(8), parameter :: i = (0, 1)
    call check('parts', [abs(c) == 5, aimag(c) == 4, conjg(c) == (3.0, -4.0), cmplx(aimag(z), 2, 8) == (-1.25d0, 2d0), &
                         c / (1.0, 2.0) == (2.2, -0.4), sqrt(c) == (2.0, 1.0), sqrt(-c) == (1.0, -2.0), sqrt(c - c) == 0])
    call check('identities', near([sqrt(z)**2, exp(log(z)), sin(z), cos(z), tan(z), sinh(z), cosh(z), tanh(z)], &
                                  [z, z, (exp(i * z) - exp(-i * z)) / (2 * i), (exp(i * z) + exp(-i * z)) / 2, &
                                   sin(z) / cos(z), (exp(z) - exp(-z)) / 2, (exp(z) + exp(-z)) / 2, sinh(z) / cosh(z)]))
    call check('inverses', near([asin(sin(z)), acos(cos(z)), atan(tan(z)), asinh(sinh(z)), acosh(cosh(z)), atanh(tanh(z))], z))
    call check('cuts', [aimag(log(cmplx(-real(z), 0, 8))) > 3, aimag(sqrt(conjg(cmplx(-real(z), 0, 8)))) < 0, &
                        real(tanh(z * 2000)) == 1])
  end subroutine

  subroutine bits(i, b, n, width)
    integer :: i, n, width, to
    integer(1) :: b
    call check('logic', [iand(i, 15) == 10, ior(i, 1) == -5, ieor(i, -1) == 5, not(b) == -6, btest(b, 2), ibset(b, 7) == -123, &
                         ibclr(i, 31) == 2147483642, ibits(i, 1, n) == 13, ibits(i, 0, width) == i, merge_bits(i, 0, 12) == 8])
    call check('shifts', [ishft(i, n) == -96, ishft(i, -n) == 268435455, ishft(i, width) == 0, ishft(i, -width) == 0, &
                          shifta(i, width) == -1, shiftr(i, width) == 0, shiftl(b, n) == 80, ishftc(b, -1) == -126, &
                          ishftc(i, 1, n) == -11, ishftc(i, width) == i, dshiftl(1, i, n) == 31, dshiftr(1, i, width) == 1])
    call check('counts', [leadz(b) == 5, trailz(i) == 1, popcnt(i) == 30, poppar(b) == 0, leadz(i - i) == 32, &
                          maskr(n) == 15, maskl(n, 1) == -16, maskr(width) == -1, bgt(i, n), blt(-b, 256), ble(n, n), bge(-b, b)])
    to = -1
    call mvbits(i, 0, n, to, 8)
    call check('mvbits', [to == not(5 * 256)])
  end subroutine

  subroutine real_model(x, zero)
    real :: x
    real(8) :: zero
    call check('model', [exponent(x) == 4, fraction(x) == 0.75, exponent(zero) == 0, scale(x, -2) == 3, &
                         set_exponent(x, 1) == 1.5, spacing(x) == 8 * epsilon(x), spacing(zero) == tiny(zero), &
                         rrspacing(-x) == 0.75 * 2.0**24, nearest(x, -1.0) == x - spacing(x), nearest(zero, 1.0) > 0])
  end subroutine

  subroutine strings(s, t, back)
    character(*) :: s, t
    logical :: back
    character(3) :: words(2)
    character(2, 4) :: wide
    words = [' ' // t, t // ' ']
    wide = char(955, 4)
    call check('search', [len_trim(s) == 8, len_trim(s(:2)) == 0, index(s, t) == 3, index(s, t, back) == 7, index(t, s) == 0, &
                          index(s, t(:0), back) == 11, scan(s, 'cb') == 4, scan(s, 'ac', back) == 7, verify(s, ' a') == 4, &
                          verify(t, t) == 0, all(len_trim(words) == [3, 2]), len_trim(wide) == 1])
    call check('edit', [trim(s) // '|' == '  ab cab|', adjustl(s) // '|' == 'ab cab    |', adjustr(s) == '    ab cab', &
                        repeat(t, len(t)) == 'abab', len(repeat(t, 0)) == 0, len(trim(s(:2))) == 0, &
                        all(adjustl(words) == 'ab'), all(adjustr(words) == ' ab')])
    call check('codes', [ichar(t(1:1)) == 97, achar(iachar(t(2:2)) + 1) == 'c', ichar(char(len(s) * 20)) == 200, &
                         ichar(wide(1:1)) == 955, lgt(t, s), lle(t, t // ' '), max(s, t) // '|' == 'ab        |', &
                         all(min(words, 'a') == [' ab', 'a  ']), merge(t, s(6:7), back) == 'ab'])
  end subroutine

  subroutine optionals(i, s, j, back, y, list)
    integer :: i
    character(*) :: s
    integer, optional :: j, list(2)
    logical, optional :: back
    real, optional :: y
    integer, allocatable :: held
    held = 1
    if (present(j)) then
      call check('present', [max(i, 1, j) == 9, index(s, 'ab', back) == 3, cmplx(1.0, y) == (1.0, 2.0), ishftc(i, -1, j) == 257, &
                             all(min([i, i], 5, list) == [3, -1]), max(held, 0) == 1, mod(i, held) == 0])
    else
      call check('absent', [max(i, 1, j) == 3, index(s, 'ab', back) == 1, cmplx(1.0, y) == 1, ishftc(i, -1, j) == -huge(i), &
                            all(min([i, i], 5, list) == 3)])
    end if
  end subroutine

  subroutine ieee(one, zero)
    real(8), volatile :: one, zero, result
    real(8) :: nan, inf
    logical :: raised(3)
    type(ieee_round_type) :: mode
    type(ieee_status_type) :: status
    nan = ieee_value(one, ieee_quiet_nan)
    inf = ieee_value(one, ieee_positive_inf)
    call check('classes', [ieee_is_nan(nan), .not. ieee_is_finite(inf), ieee_is_negative(-zero), ieee_is_normal(zero), &
                           ieee_unordered(one, nan), ieee_class(-inf) == ieee_negative_inf, ieee_class(nan) == ieee_quiet_nan, &
                           ieee_class(tiny(one) / (4 * one)) == ieee_positive_denormal, ieee_class(-zero) == ieee_negative_zero, &
                           all(ieee_class([one, -one]) /= ieee_positive_zero), ieee_value(1.0, ieee_negative_normal) < 0])
    call check('operations', [ieee_copy_sign(one, -zero) == -1, ieee_logb(8 * one) == 3, ieee_rem(5 * one, 3d0) == -1, &
                              ieee_rint(2.5d0 * one) == 2, ieee_scalb(one, 4) == 16, ieee_next_after(one, inf) > one, &
                              ieee_max_num(nan, one) == 1, ieee_min_num_mag(-2 * one, one) == 1, ieee_fma(one, 2d0, 3d0) == 5, &
                              ieee_int(1.25d0 * one, ieee_up) == 2])
    call ieee_set_flag(ieee_all, .false.)
    call ieee_get_status(status)
    result = one / zero
    call ieee_get_flag(ieee_usual, raised)
    call check('flags', raised .eqv. [.false., .true., .false.])
    call ieee_set_rounding_mode(ieee_up)
    call ieee_get_rounding_mode(mode)
    result = one + 1d-30
    call ieee_set_status(status)
    call ieee_get_flag(ieee_divide_by_zero, raised(1))
    call check('modes', [mode == ieee_up, result > 1, .not. raised(1), ieee_support_rounding(ieee_down)])
  end subroutine
end program
