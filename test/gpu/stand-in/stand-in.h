/* A stand-in for the CUDA driver, which runs a program's GPU code on the CPU. toolkit.js says how to use it. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

enum { SHARED_BYTES = 96 << 10, MOST_THREADS = 1024, WARP = 32 };

typedef struct {
  void (*function)(void);
  unsigned grid[3], block[3], shared_bytes;
  const void *arguments;
  size_t argument_bytes;
} Grid;

/* Runs the blocks one after another. Says whether no thread trapped. */
bool run_grid(const Grid *grid);
