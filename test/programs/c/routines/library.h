enum { N = 100 };
extern int offset, table[4], scratch[N], *heap, linked[2];
#pragma acc declare copyin(offset, table) create(heap) device_resident(scratch) link(linked)

#pragma acc routine gang
void fill(int rows, int (*grid)[N]);
#pragma acc routine worker
int row_sum(const int *row);
#pragma acc routine vector
void scale(int *row, int factor);
#pragma acc routine seq
int lookup(int key);
#pragma acc routine seq bind(device_version)
int version(void);
#pragma acc routine seq nohost
int device_version(void);
#pragma acc routine seq device_type(nvidia) bind("device_version")
int gpu_version(void);
#pragma acc routine seq
int count_calls(void);
