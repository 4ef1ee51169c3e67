#include "worker.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "failure.h"

/* The two processes take turns at this memory, and hand it over by sending a byte. */
static struct Desk {
    Task *task;
    char failure[2048];
    _Alignas(max_align_t) char job[MOST_JOB_BYTES];
} * desk;

static pid_t worker;
static int channel;

static bool hand_over(void) { return send(channel, "", 1, MSG_NOSIGNAL) == 1; }

static bool await_turn(void) {
    char byte;
    ssize_t count;
    do
        count = recv(channel, &byte, 1, 0);
    while (count < 0 && errno == EINTR);
    return count == 1;
}

static _Noreturn void work(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_IGN); /* or Ctrl-C would pass for a kernel's fault */
    signal(SIGTERM, SIG_IGN);
    signal(SIGTSTP, SIG_IGN);           /* and Ctrl-Z for a hang, since the watchdog would go on counting */
    dup2(STDERR_FILENO, STDOUT_FILENO); /* for a kernel's printf */
    divert_failures(desk->failure, sizeof desk->failure);
    while (getppid() == parent && await_turn()) {
        desk->task(desk->job);
        clear_activity();
        hand_over();
    }
    _exit(EXIT_SUCCESS);
}

static void start_worker(void) {
    if (!desk)
        desk = mmap(NULL, sizeof *desk, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, waitpid would learn nothing */
    fflush(stdout);
    pid_t parent = getpid();
    int ends[2];
    if (desk == MAP_FAILED || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 || (worker = fork()) < 0)
        fail("cannot start a worker process: %s", strerror(errno));
    channel = ends[worker == 0];
    close(ends[worker != 0]);
    if (worker == 0)
        work(parent);
}

static int bury_worker(void) {
    close(channel);
    int status = 0;
    while (waitpid(worker, &status, 0) < 0 && errno == EINTR)
        continue;
    worker = 0;
    return status;
}

const char *run_in_worker(Task *task, void *job, size_t bytes) {
    if (!worker)
        start_worker();
    desk->task = task;
    *desk->failure = '\0';
    memcpy(desk->job, job, bytes);
    bool has_survived = hand_over() && await_turn();
    memcpy(job, desk->job, bytes);
    if (has_survived)
        return NULL;
    int status = bury_worker();
    if (!*desk->failure)
        snprintf(desk->failure, sizeof desk->failure, "the worker process ended: %s",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no reason");
    return desk->failure;
}

void stop_worker(void) {
    if (worker)
        bury_worker();
}
