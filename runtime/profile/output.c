/* Prints the profile as a table, or writes it in the Trace Event Format, which Perfetto opens. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "profile.h"

static const char *const activity_names[] = {"kernel", "upload", "download", "wait"};

static const char *construct_name(acc_construct_t construct) {
  static const char *const names[] = {"parallel", "kernels", "loop", "data", "enter data", "exit data", "host_data", "atomic", "declare",
                                      "init", "shutdown", "set", "update", "routine", "wait", "runtime API", "serial"};
  return names[construct];
}

/* The text lasts until the third call after this one. */
static const char *size_text(size_t bytes) {
  static char texts[3][16];
  static int next;
  char *text = texts[next++ % 3];
  const char *units = "BKMGT";
  double size = bytes;
  for (; size >= 1000 && units[1]; units++) size /= 1000;
  snprintf(text, sizeof *texts, *units == 'B' ? "%.0f B" : "%.1f %cB", size, *units);
  return bytes > 0 ? text : "-";
}

static int64_t cost_of(const Directive *directive) {
  int64_t on_device = directive->time[KERNEL] + directive->time[UPLOAD] + directive->time[DOWNLOAD];
  int64_t on_host = directive->host_time > 0 ? directive->host_time : directive->time[WAIT];
  return on_device > on_host ? on_device : on_host;
}

static int costliest_first(const void *a, const void *b) {
  int64_t left = cost_of(*(Directive *const *)a), right = cost_of(*(Directive *const *)b);
  return (left < right) - (left > right);
}

static void print_place(FILE *out, const Directive *directive) {
  if (directive->file) fprintf(out, "%s:%d ", directive->file, directive->line);
  fputs(construct_name(directive->construct), out);
}

static const char *advice_for(const Directive *directive, Activity activity) {
  if (directive->construct == acc_construct_update || directive->construct == acc_construct_runtime_api) return "update it only when it has changed";
  return activity == UPLOAD ? "keep it on the device with a 'data' construct around the repeats" : "'copyin' or 'delete' would not bring it back";
}

static void print_waste(FILE *out, Directive **directives, size_t count) {
  const char *heading = "\nTransfers that moved nothing new:\n";
  for (size_t i = 0; i < count; i++) {
    for (const Waste *waste = directives[i]->waste; waste; waste = waste->next, heading = "") {
      fprintf(out, "%s  ", heading);
      print_place(out, directives[i]);
      fprintf(out, ": %ld %s%s of '%s', %s; %s\n", waste->count, activity_names[waste->activity], waste->count == 1 ? "" : "s", waste->variable,
              size_text(waste->bytes), advice_for(directives[i], waste->activity));
    }
  }
}

/* It is written at once, so that the tables of several processes do not mix. */
void __acc_print_profile(Directive **directives, size_t count) {
  if (count > 0) qsort(directives, count, sizeof *directives, costliest_first);
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  fprintf(out, "%10s %10s %10s %10s %10s %10s  %s\n", "calls", "host ms", "kernel ms", "copy ms", "uploaded", "downloaded", "directive");
  for (size_t i = 0; i < count; i++) {
    const Directive *each = directives[i];
    fprintf(out, "%10ld %10.3f %10.3f %10.3f %10s %10s  ", each->calls, (each->host_time > 0 ? each->host_time : each->time[WAIT]) / 1e6, each->time[KERNEL] / 1e6,
            (each->time[UPLOAD] + each->time[DOWNLOAD]) / 1e6, size_text(each->bytes[UPLOAD]), size_text(each->bytes[DOWNLOAD]));
    print_place(out, each);
    fputc('\n', out);
  }
  print_waste(out, directives, count);
  fclose(out);
  fflush(stdout);
  fwrite(text, 1, size, stderr);
  free(text);
}

/* A host thread's track has the thread's number, and those of a device's queues come after any thread's. */
static long track_of(const Span *span) {
  enum { FIRST_QUEUE = 1 << 23, TRACKS_PER_DEVICE = 1 << 20 };
  return span->activity >= WAIT ? span->thread : FIRST_QUEUE + (long)span->device * TRACKS_PER_DEVICE + (span->queue - acc_async_sync) % TRACKS_PER_DEVICE;
}

static void name_track(FILE *out, const Span *span) {
  fprintf(out, "{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%ld,\"args\":{\"name\":\"", getpid(), track_of(span));
  if (span->activity >= WAIT) fputs("host", out);
  else if (span->queue >= 0) fprintf(out, "device %d, queue %ld", span->device, span->queue);
  else fprintf(out, "device %d, %s", span->device, span->queue == acc_async_sync ? "synchronous" : "default queue");
  fputs("\"}},\n", out);
}

static void write_span(FILE *out, const Span *span) {
  char *name;
  size_t length;
  FILE *text = open_memstream(&name, &length);
  if (span->variable) fprintf(text, "%s %s, ", activity_names[span->activity], span->variable);
  if (span->activity == WAIT && span->directive->construct != acc_construct_wait) fputs("wait, ", text);
  print_place(text, span->directive);
  fclose(text);
  fputs("{\"ph\":\"X\",\"name\":", out);
  __acc_write_json(out, name, length);
  free(name);
  fprintf(out, ",\"cat\":\"%s\",\"pid\":%d,\"tid\":%ld,\"ts\":%.3f,\"dur\":%.3f", span->activity == ACTIVITIES ? "directive" : activity_names[span->activity],
          getpid(), track_of(span), span->begin / 1e3, (span->end - span->begin) / 1e3);
  fprintf(out, span->variable ? ",\"args\":{\"bytes\":%zu}}" : "}", span->bytes);
}

void __acc_write_timeline(FILE *out, const Span *spans) {
  long *named = NULL;
  size_t count = 0;
  fputs("{\"traceEvents\":[\n", out);
  for (const Span *span = spans; span; span = span->next) {
    size_t at = 0;
    while (at < count && named[at] != track_of(span)) at++;
    if (at == count) {
      named = __acc_grow(named, count, sizeof *named);
      named[count++] = track_of(span);
      name_track(out, span);
    }
    write_span(out, span);
    fputs(span->next ? ",\n" : "\n", out);
  }
  fputs("]}\n", out);
  free(named);
}
