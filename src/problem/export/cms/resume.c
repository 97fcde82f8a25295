/* Linked into a checker or interactor, this hands its exit status back to the adapter that became it.
   CMS may allow a manager no second process, so the adapter cannot wait for it as for a child. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __cplusplus
#include <iostream>
#endif

static pid_t adapter;

static void resume(int status) {
    const char *python = getenv("ADAPTER_PYTHON"), *script = getenv("ADAPTER_SCRIPT");
    char text[16];
    if (!python || !script || getpid() != adapter) return;
    snprintf(text, sizeof text, "%d", status);
    execl(python, python, script, "--resume", text, (char *)NULL);
}

static void resume_after_exit(int status, void *unused) {
    (void)unused;
#ifdef __cplusplus
    std::cout.flush();
    std::clog.flush();
#endif
    fflush(NULL);
    resume(status & 255);
}

/* A failed assertion rejects the output. */
static void resume_after_abort(int number) { resume(128 + number); }

/* Handlers run in reverse order, so this one must come before the program's own destructors. */
__attribute__((constructor(101))) static void prepare(void) {
    static struct sigaction action;
#ifdef __cplusplus
    static std::ios_base::Init streams;
#endif
    adapter = getpid();
    action.sa_handler = resume_after_abort;
    action.sa_flags = SA_NODEFER | SA_RESETHAND;
    sigaction(SIGABRT, &action, NULL);
    on_exit(resume_after_exit, NULL);
}
