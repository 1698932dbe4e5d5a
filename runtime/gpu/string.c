/* The functions of <string.h> that device code may call. */
#include <stddef.h>

typedef const unsigned char Byte;

void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size); }
void *mempcpy(void *to, const void *from, size_t size) { return (char *)memcpy(to, from, size) + size; }
void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
void *memset(void *memory, int byte, size_t size) { return __builtin_memset(memory, byte, size); }
void bzero(void *memory, size_t size) { memset(memory, 0, size); }

int memcmp(const void *a, const void *b, size_t size) {
  Byte *left = a, *right = b;
  for (size_t at = 0; at < size; at++) {
    if (left[at] != right[at]) return left[at] - right[at];
  }
  return 0;
}

int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }

void *memchr(const void *memory, int byte, size_t size) {
  for (Byte *at = memory; size > 0; at++, size--) {
    if (*at == (unsigned char)byte) return (void *)at;
  }
  return NULL;
}

size_t strnlen(const char *text, size_t most) {
  size_t length = 0;
  while (length < most && text[length]) length++;
  return length;
}

size_t strlen(const char *text) { return strnlen(text, (size_t)-1); }

int strncmp(const char *a, const char *b, size_t most) {
  Byte *left = (Byte *)a, *right = (Byte *)b;
  for (size_t at = 0; at < most; at++) {
    if (left[at] != right[at] || !left[at]) return left[at] - right[at];
  }
  return 0;
}

int strcmp(const char *a, const char *b) { return strncmp(a, b, (size_t)-1); }

char *stpcpy(char *to, const char *from) { return (char *)mempcpy(to, from, strlen(from) + 1) - 1; }
char *strcpy(char *to, const char *from) { return memcpy(to, from, strlen(from) + 1); }

char *strncpy(char *to, const char *from, size_t size) {
  size_t length = strnlen(from, size);
  bzero(mempcpy(to, from, length), size - length);
  return to;
}

char *strncat(char *to, const char *from, size_t most) {
  char *end = mempcpy(to + strlen(to), from, strnlen(from, most));
  *end = 0;
  return to;
}

char *strcat(char *to, const char *from) { return strncat(to, from, (size_t)-1); }

/* The terminator counts as a part of the text, for this function and the next. */
char *strchr(const char *text, int character) { return memchr(text, character, strlen(text) + 1); }

char *strrchr(const char *text, int character) {
  for (size_t at = strlen(text) + 1; at-- > 0;) {
    if (text[at] == (char)character) return (char *)text + at;
  }
  return NULL;
}

size_t strspn(const char *text, const char *accepted) {
  size_t length = 0;
  while (text[length] && strchr(accepted, text[length])) length++;
  return length;
}

size_t strcspn(const char *text, const char *rejected) {
  size_t length = 0;
  while (!strchr(rejected, text[length])) length++;
  return length;
}

char *strpbrk(const char *text, const char *wanted) {
  text += strcspn(text, wanted);
  return *text ? (char *)text : NULL;
}

char *strstr(const char *text, const char *part) {
  for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++) {
    if (!*text) return NULL;
  }
  return (char *)text;
}
