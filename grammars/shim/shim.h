/* Parses with one grammar and lays the tree out in one array, which src/syntax/tree.ts reads. */
#include <stdint.h>

/* JSON: the names of node kinds and fields, and the hash of this binary's sources. */
const char *shim_describe(void);

/* The nodes of the input's tree, valid until this thread's next call. Overwrites the input's bytes above 127.
   If the parser stalls on errors, there are none. */
const int32_t *shim_parse(char *input, uint32_t length);

/* How many integers the last call of shim_parse returned. */
uint32_t shim_length(void);
