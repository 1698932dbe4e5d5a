/* C17 7.23. */
#ifndef __ACCLOWER_STDNORETURN_H
#define __ACCLOWER_STDNORETURN_H

#define noreturn _Noreturn

#endif
