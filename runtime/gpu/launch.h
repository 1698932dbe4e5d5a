/* What the host's launch and the device library agree on. */
#pragma once

enum { GPU_WARP = 32, GPU_SCRATCH_SIZE = 4 << 20 };
