/* All that the runtime needs to know of the host's processor. */
#pragma once

#if defined __x86_64__

#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.gregs[REG_RIP])
enum { DENORMALS_ARE_ZERO = 1 << 6, FLUSH_TO_ZERO = 1 << 15 };

static inline void pause_while_spinning(void) { __builtin_ia32_pause(); }
static inline void add_float_modes(unsigned modes) { __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | modes); }

#elif defined __aarch64__

#define PROGRAM_COUNTER(context) ((context)->uc_mcontext.pc)
/* One bit of the control register covers both operands and results. */
enum { DENORMALS_ARE_ZERO = 1 << 24, FLUSH_TO_ZERO = 1 << 24 };

static inline void pause_while_spinning(void) { __builtin_arm_yield(); }
static inline void add_float_modes(unsigned modes) { __builtin_arm_wsr64("fpcr", __builtin_arm_rsr64("fpcr") | modes); }

#else
#error "the runtime is not written for this processor"
#endif
