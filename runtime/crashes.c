/* Prints where a program has crashed. The link brings this file in for `-g`, `-fbacktrace` and `-traceback`. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include "processor.h"

enum { MOST_FRAMES = 24, STACK_SIZE = 256 << 10 };

/* LLVM's program has a version in its name on Debian, and GNU's is there if LLVM's is not. */
static void show_frames(const char *image, char **addresses, int count) {
  static const char *const tools[] = {"llvm-addr2line-22", "llvm-addr2line", "addr2line"};
  /* LLVM's can give a procedure the name that it has in the source. */
  static const char *const names[] = {"--functions=short", "--functions=short", "-f"};
  char *arguments[MOST_FRAMES + 8] = {NULL, "-C", "-f", "-i", "-p", "-e", (char *)image};
  memcpy(arguments + 7, addresses, count * sizeof *addresses);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  for (size_t i = 0; i < sizeof tools / sizeof *tools; i++) {
    pid_t child;
    arguments[0] = (char *)tools[i];
    arguments[2] = (char *)names[i];
    if (posix_spawnp(&child, tools[i], &actions, NULL, arguments, environ) == 0) return (void)waitpid(child, NULL, 0);
  }
  for (int i = 0; i < count; i++) dprintf(STDERR_FILENO, "%s in %s\n", addresses[i], image);
}

/* Prints the calls in the program that led to an instruction. Those of its libraries are left out. */
void __acc_print_backtrace(void *context) {
  void *frames[MOST_FRAMES], *fault = (void *)PROGRAM_COUNTER((ucontext_t *)context);
  int count = backtrace(frames, MOST_FRAMES), first = 0, kept = 0;
  while (first < count && frames[first] != fault) first++;
  Dl_info info;
  struct link_map *program, *image;
  if (!dladdr1(__acc_print_backtrace, &info, (void **)&program, RTLD_DL_LINKMAP)) return;
  char texts[MOST_FRAMES][24], *addresses[MOST_FRAMES], path[32];
  /* The last frame is the C library's entry point. */
  for (int i = first; i < count - (count < MOST_FRAMES); i++) {
    if (!dladdr1(frames[i], &info, (void **)&image, RTLD_DL_LINKMAP) || image != program) continue;
    /* A return address is that of the instruction after the call. */
    sprintf(addresses[kept] = texts[kept], "%#lx", (unsigned long)frames[i] - program->l_addr - (i > first));
    kept++;
  }
  sprintf(path, "/proc/%d/exe", getpid());
  if (kept > 0) show_frames(*program->l_name ? program->l_name : path, addresses, kept);
}

static void report(int signal, siginfo_t *info, void *context) {
  (void)info;
  fflush(stdout);
  dprintf(STDERR_FILENO, "acclower: error: %s\n", strsignal(signal));
  __acc_print_backtrace(context);
  raise(signal);
}

/* A handler that the program or a sanitizer has set is left alone. */
__attribute__((constructor(101))) static void watch_for_crashes(void) {
  static char stack[STACK_SIZE];
  static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
  stack_t old_stack;
  if (sigaltstack(NULL, &old_stack) == 0 && old_stack.ss_flags & SS_DISABLE) sigaltstack(&(stack_t){stack, 0, sizeof stack}, NULL);
  struct sigaction ours = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_RESETHAND | SA_ONSTACK | SA_NODEFER}, old;
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
    if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL) sigaction(signals[i], &ours, NULL);
  }
}
