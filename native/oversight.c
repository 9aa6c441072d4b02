/* Lets the caller look in on long work, at the cost of one comparison in its loops.
 *
 * A thread advances dx_tick ten times a second. An arena that sees a new tick asks the overseer
 * whether to go on, and keeps that thread going for one more; so it ends when the work does. */
#include "arena.h"
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>

enum { TICK_NANOSECONDS = 100000000, TICKER_STACK = 1 << 18 };

unsigned dx_tick = 1;
static DxVerdict (*overseer)(size_t wanted);
static pthread_mutex_t ticker_lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_ticking, is_tick_awaited;

static void advance(void) { __atomic_add_fetch(&dx_tick, 1, __ATOMIC_RELAXED); }

static void *tick_while_awaited(void *nothing) {
    for (bool goes_on = true; goes_on;) {
        nanosleep(&(struct timespec){0, TICK_NANOSECONDS}, NULL);
        pthread_mutex_lock(&ticker_lock);
        advance();
        goes_on = is_ticking = is_tick_awaited;
        is_tick_awaited = false;
        pthread_mutex_unlock(&ticker_lock);
    }
    return nothing;
}

/* The thread takes no signals, so that they wake one that can act on them. */
static bool start_ticker(void) {
    pthread_t thread;
    pthread_attr_t attributes;
    sigset_t all, before;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, TICKER_STACK);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = !pthread_create(&thread, &attributes, tick_while_awaited, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static void lock_ticker(void) { pthread_mutex_lock(&ticker_lock); }
static void unlock_ticker(void) { pthread_mutex_unlock(&ticker_lock); }

static void forget_ticker(void) {
    is_ticking = false;
    advance();
    unlock_ticker();
}

void dx_set_overseer(DxVerdict (*ask)(size_t wanted)) {
    if (!overseer) pthread_atfork(lock_ticker, unlock_ticker, forget_ticker);
    overseer = ask;
}

void dx_await_tick(DxArena *arena) {
    pthread_mutex_lock(&ticker_lock);
    bool will_tick = is_ticking = is_ticking || (overseer && start_ticker());
    is_tick_awaited = true;
    /* With no thread to be had, every check has to ask. */
    if (will_tick || !overseer) arena->tick = dx_tick;
    pthread_mutex_unlock(&ticker_lock);
}

/* A kernel's rounding mode and flags must neither reach the overseer nor be changed by it. */
static DxVerdict ask_overseer(size_t wanted) {
    if (!overseer) return DX_GO_ON;
    fenv_t environment;
    fegetenv(&environment);
    fesetround(FE_TONEAREST);
    DxVerdict verdict = overseer(wanted);
    fesetenv(&environment);
    return verdict;
}

void dx_stop(DxArena *arena) {
    arena->is_stopped = arena->keeps_nothing = true;
    arena->tick = 0; /* so that work which outlives a dx_attempt is stopped again */
    dx_fail(arena, "interrupted");
}

void dx_look_up(DxArena *arena) {
    if (arena->is_stopped || ask_overseer(0) == DX_STOP) dx_stop(arena);
    dx_await_tick(arena);
}

void dx_out_of_memory(DxArena *arena) {
    arena->keeps_nothing = true;
    dx_refuse(arena, "out of memory");
}

void dx_ask_for_room(DxArena *arena, size_t size) {
    DxVerdict verdict = arena->is_stopped ? DX_STOP : ask_overseer(size);
    if (verdict == DX_STOP) dx_stop(arena);
    if (verdict == DX_NO_ROOM) dx_out_of_memory(arena);
    arena->keeps_nothing |= verdict == DX_LITTLE_ROOM;
}
