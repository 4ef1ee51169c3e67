#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity, pipe2 and environ */
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files.h"

/* ---- Finding ---- */

const char *setting(const char *variable) {
    const char *value = getenv(variable);
    return value && value[0] ? value : NULL;
}

bool is_program(const char *path) { return is_file(path) && access(path, X_OK) == 0; }

const char *find_on_path(const char *name) {
    for (const char *rest = getenv("PATH"); rest && *rest;) {
        size_t length = strcspn(rest, ":");
        const char *path = join_path(copy_text(rest, length), name);
        if (is_program(path))
            return absolute_path(path);
        rest += length + (rest[length] == ':');
    }
    return NULL;
}

/* ---- Running ---- */

static pid_t start_program(const char *const *arguments, int output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    pid_t child;
    int error = posix_spawn(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        fail(NOWHERE, "cannot run '%s': %s", arguments[0], strerror(error));
    return child;
}

bool run_program(const char *const *arguments, LineReader *read_line, void *context) {
    int ends[2];
    FILE *output = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "r") : NULL;
    if (!output)
        fail(NOWHERE, "cannot make a pipe for '%s': %s", arguments[0], strerror(errno));
    pid_t child = start_program(arguments, ends[1]);
    close(ends[1]);

    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, output) > 0;)
        read_line(line, context);
    free(line);
    fclose(output);

    int status;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

/* ---- The machine's room ---- */

static const double bytes_per_job = 1 << 30; /* nvcc takes about half of this for a unit of heavy kernels */

/* The number that follows `label` in a file of the kernel's, or 0 if there is none, as where a limit reads "max". */
static double read_figure(const char *path, const char *label) {
    Text content = {0};
    const char *found = read_file(path, &content) && content.data ? strstr(content.data, label) : NULL;
    return found ? strtod(found + strlen(label), NULL) : 0;
}

static double within(double jobs, double limit) { return limit > 0 && limit < jobs ? limit : jobs; }

size_t affordable_jobs(void) {
    cpu_set_t cores;
    double jobs = (double)sysconf(_SC_NPROCESSORS_ONLN);
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        jobs = within(jobs, CPU_COUNT(&cores));
    jobs = within(jobs, read_figure("/proc/meminfo", "MemAvailable:") * 1024 / bytes_per_job);

    /* A container's limits. cpu.max holds the time that is granted, then the period in which. */
    double period = read_figure("/sys/fs/cgroup/cpu.max", " ");
    jobs = within(jobs, period > 0 ? read_figure("/sys/fs/cgroup/cpu.max", "") / period : 0);
    jobs = within(jobs, read_figure("/sys/fs/cgroup/memory.max", "") / bytes_per_job);
    jobs = within(jobs, read_figure("/sys/fs/cgroup/memory/memory.limit_in_bytes", "") / bytes_per_job);
    return jobs < 1 ? 1 : (size_t)jobs;
}
