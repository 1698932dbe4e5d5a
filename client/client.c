/*
 * The `acclower` command on Linux. It hands its call to a resident compiler, and starts one if need be. Whatever goes
 * wrong, it runs the call in a Node process of its own. src/cli/server/frames.ts describes what is sent.
 */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SLOTS = 32, START_SECONDS = 5 };

__attribute__((used, retain)) static const char source_hash[] = SOURCE_HASH;
static char folder[4096], buffer[1 << 16], **arguments, *program;
static int server = -1, input = -1, lifeline[2] = {-1, -1};
static pid_t peer;
static uint64_t key = 14695981039346656037u, shown[3];

static char *beside(const char *name) {
  char *path;
  return asprintf(&path, "%s/%s", folder, name) < 0 ? "" : path;
}

/* Has the kernel stop a process when this one ends, even by SIGKILL, since a busy server looks at no socket. Whichever end of
   the pipe closes first signals the owner of the other. With 0, nothing is stopped. */
static void stop_with_us(pid_t process) {
  if (process && pipe2(lifeline, O_CLOEXEC)) return;
  for (int at = 0; at < 2; at++) {
    fcntl(lifeline[at], F_SETSIG, SIGTERM);
    fcntl(lifeline[at], F_SETOWN, process);
    fcntl(lifeline[at], F_SETFL, O_ASYNC);
  }
}

/* Becomes the compiler. That leaves out what a server has shown already, and reads again what a server was given. */
static _Noreturn void run_here(void) {
  stop_with_us(0);
  sprintf(buffer, "%lu,%lu", shown[1], shown[2]);
  if (shown[1] + shown[2]) setenv("ACCLOWER_SHOWN", buffer, 1);
  if (input >= 0) lseek(input, 0, SEEK_SET), dup2(input, 0);
  arguments[1] = beside("acclower.js");
  execvp(arguments[0] = "node", arguments);
  perror("acclower: error: cannot run 'node'");
  exit(127);
}

/* Moves some bytes, even through a descriptor that does not block. */
static ssize_t move(int descriptor, void *bytes, size_t count, short way) {
  for (;; poll(&(struct pollfd){descriptor, way}, 1, -1)) {
    ssize_t moved = way == POLLIN ? read(descriptor, bytes, count) : write(descriptor, bytes, count);
    if (moved >= 0 || errno != EAGAIN) return moved;
  }
}

static void move_all(int descriptor, void *bytes, size_t count, short way) {
  for (ssize_t moved; count > 0; bytes += moved, count -= moved) {
    if ((moved = move(descriptor, bytes, count, way)) > 0) continue;
    if (moved < 0 && errno == EPIPE && descriptor <= 2) return;
    run_here();
  }
}

static void send_block(void *bytes, uint32_t count) {
  move_all(server, &count, sizeof count, POLLOUT);
  move_all(server, bytes, count, POLLOUT);
}

static void mix(const void *bytes, ssize_t count) {
  for (ssize_t at = 0; at < count; at++) key = (key ^ ((const unsigned char *)bytes)[at]) * 1099511628211u;
}

/* A server is shared only by calls that agree in all that it inherits and cannot change: the build, the machine, the
   view of files and processes, and the rights and limits. */
static void make_key(void) {
  const char *files[] = {beside("../dist/cli/server.cjs"), "/", "/proc/self/ns/mnt", "/proc/self/ns/pid", "/proc/self/ns/user"};
  const char *texts[] = {"/proc/sys/kernel/random/boot_id", "/proc/self/cgroup", "/proc/self/limits"};
  for (int at = 0; at < 5; at++) {
    struct stat status;
    if (stat(files[at], &status)) run_here();
    mix((long[]){status.st_dev, status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec}, at == 0 ? 32 : 16);
  }
  for (int at = 0, file; at < 3; at++, close(file)) mix(buffer, read(file = open(texts[at], O_RDONLY), buffer, sizeof buffer));
  mix(buffer, getgroups(sizeof buffer / sizeof(gid_t), (gid_t *)buffer) * sizeof(gid_t));
  mix(buffer, sched_getaffinity(0, 512, (cpu_set_t *)buffer) ? 0 : 512);
  mix((int[]){getegid(), getpriority(PRIO_PROCESS, 0), prctl(PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0)}, 3 * sizeof(int));
  mix(folder, strlen(folder));
  if (getenv("NODE_OPTIONS")) mix(getenv("NODE_OPTIONS"), strlen(getenv("NODE_OPTIONS")));
}

/* The server gets its socket as descriptor 3, and nothing else of ours. It is no child of this process. */
static void start_server(struct sockaddr_un *address) {
  int listener = socket(AF_UNIX, SOCK_STREAM, 0);
  unlink(address->sun_path);
  pid_t child = bind(listener, (void *)address, sizeof *address) || listen(listener, 8) ? -1 : fork();
  if (child != 0) return close(listener), (void)(child > 0 && waitpid(child, NULL, 0));
  if (setsid() < 0 || fork() != 0) _exit(0);
  dup2(listener, 3);
  for (int null = open("/dev/null", O_RDWR), at = 0; at < 3; at++) dup2(null, at);
  DIR *open_files = opendir("/proc/self/fd");
  for (struct dirent *each; (each = readdir(open_files));)
    if (atoi(each->d_name) > 3) fcntl(atoi(each->d_name), F_SETFD, FD_CLOEXEC);
  /* The young generation cannot be sized once Node runs. With this one, a large file's objects are seldom copied. */
  execlp("node", "node", "--max-semi-space-size=64", beside("server.js"), address->sun_path, NULL);
  _exit(127);
}

/* Each server takes one call at a time. A lock on one byte of a file says that it is taken. Gives that file. */
static int connect_to_server(const char *chosen) {
  struct sockaddr_un address = {AF_UNIX};
  char *path = address.sun_path, *base = getenv("XDG_RUNTIME_DIR");
  int length = chosen && *chosen == '/' ? snprintf(path, 80, "%s", chosen)
                                        : snprintf(path, 80, "%s/acclower-%u", base && *base == '/' ? base : "/tmp", geteuid());
  struct stat status;
  if (length >= 80 || (mkdir(path, 0700) && errno != EEXIST) || lstat(path, &status)) run_here();
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || status.st_mode & 077) run_here();
  strcpy(path + length, "/locks");
  int locks = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600), slot = 0;
  while (locks > 2 && slot < SLOTS && fcntl(locks, F_SETLK, &(struct flock){F_WRLCK, SEEK_SET, (key >> 2) + slot, 1})) slot++;
  if (locks <= 2 || slot == SLOTS) run_here();
  sprintf(path + length, "/%016lx-%d", key, slot);
  server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (connect(server, (void *)&address, sizeof address)) {
    start_server(&address);
    if (connect(server, (void *)&address, sizeof address)) run_here();
  }
  if (poll(&(struct pollfd){server, POLLIN}, 1, START_SECONDS * 1000) != 1) run_here();
  return locks;
}

static void send_call(int count) {
  char *bytes;
  size_t size;
  mode_t mask = umask(0);
  umask(mask);
  FILE *call = open_memstream(&bytes, &size);
  fprintf(call, "call %d %d %d %d %d", getpid(), mask, isatty(1), isatty(2), count);
  for (char **each = arguments + 2; *each; each++) fprintf(call, "%c%s", 0, *each);
  for (char **each = environ; *each; each++) fprintf(call, "%c%s", 0, *each);
  if (fclose(call)) run_here();
  send_block(bytes, size);
}

/* Keeps a copy, in case the server dies. */
static void send_input(uint32_t most) {
  uint32_t size = 0;
  int copy = memfd_create("input", MFD_CLOEXEC);
  ssize_t count = copy < 0 ? -1 : 0;
  for (; count >= 0 && size <= most && (count = move(0, buffer, sizeof buffer, POLLIN)) > 0; size += count)
    move_all(input = copy, buffer, count, POLLOUT);
  if (count < 0) run_here();
  send_block(mmap(NULL, size, PROT_READ, MAP_SHARED, input = copy, 0), size);
}

static void remove_program(void) {
  if (!program || unlink(program)) return;
  *strrchr(program, '/') = 0;
  rmdir(program);
}

/* Stops the server or the user's program, and ends as the signal would have ended us. */
static void interrupt(int number) {
  kill(peer, SIGTERM);
  while (move(server, buffer, sizeof buffer, POLLIN) > 0) continue;
  remove_program();
  signal(number, SIG_DFL);
  raise(number);
}

/* The words are a program's path, and then the command that runs it. As in a shell, a signal gives 128 and its number. */
static int run_program(char *words, uint32_t size) {
  char **list = calloc(size + 1, sizeof *list);
  for (uint32_t at = 0, count = 0; at < size; at += strlen(words + at) + 1) list[count++] = words + at;
  int status = 1 << 8;
  program = words;
  for (int number = 1; number < 32; number++) signal(number, SIG_DFL);
  if ((peer = fork()) == 0) {
    execv(list[1], list + 1);
    fprintf(stderr, "acclower: error: cannot run '%s': %s\n", list[1], strerror(errno));
    _exit(1);
  }
  if (peer > 0) signal(SIGINT, interrupt), signal(SIGTERM, interrupt), signal(SIGHUP, interrupt), waitpid(peer, &status, 0);
  remove_program();
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int main(int count, char **given) {
  if (readlink("/proc/self/exe", folder, sizeof folder - 1) < 0) return perror("acclower: error: /proc/self/exe"), 127;
  char *name = strrchr(folder, '/') + 1;
  name[-1] = 0;
  /* Under another name, such as acclower-cc, that is the first argument. */
  int is_named = strcmp(name, "acclower") != 0;
  arguments = calloc(count + 3, sizeof *given);
  memcpy(arguments + 1 + is_named, given, count * sizeof *given);
  if (is_named) arguments[2] = name, count++;
  const char *chosen = getenv("ACCLOWER_SERVER"), *command = count > 1 ? arguments[2] : "";
  if ((chosen && !strcmp(chosen, "0")) || !strcmp(command, "server") || !strcmp(command, "lsp")) run_here();
  signal(SIGPIPE, SIG_IGN);
  make_key();
  for (int locks = connect_to_server(chosen);;) {
    struct { uint32_t kind, number; } frame;
    move_all(server, &frame, sizeof frame, POLLIN);
    if (frame.kind == 'P') {
      stop_with_us(peer = frame.number);
      signal(SIGINT, interrupt), signal(SIGTERM, interrupt), signal(SIGHUP, interrupt);
      send_call(count - 1);
    } else if (frame.kind == 'I') {
      send_input(frame.number);
    } else if (frame.kind == 'E') {
      return stop_with_us(0), frame.number;
    } else {
      char *bytes = malloc(frame.number);
      move_all(server, bytes, frame.number, POLLIN);
      if (frame.kind == 'X') return stop_with_us(0), close(server), close(locks), server = -1, run_program(bytes, frame.number);
      move_all(frame.kind == '1' ? 1 : 2, bytes, frame.number, POLLOUT);
      if (frame.kind != 'S') shown[frame.kind - '0'] += frame.number;
      free(bytes);
    }
  }
}
