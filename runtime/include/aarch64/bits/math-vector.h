/*
 * glibc's <math.h> includes this. Since 2.38 its own declares vector versions of functions with the types of NEON and SVE,
 * which we lack. Only a compiler's vectorizer calls those, so this declares none, as glibc does for other processors.
 */
#include <bits/libm-simd-decl-stubs.h>
