/* C17 7.15. */
#ifndef __ACCLOWER_STDALIGN_H
#define __ACCLOWER_STDALIGN_H

#if !defined __cplusplus && !defined alignas
#define alignas _Alignas
#define alignof _Alignof
#endif
#define __alignas_is_defined 1
#define __alignof_is_defined 1

#endif
