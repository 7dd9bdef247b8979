/* Critical sections and interlocked arithmetic. */
#ifndef SOFT9_API_THREADS_H
#define SOFT9_API_THREADS_H

#include <pthread.h>

/* It counts its own depth, since strict C hides recursive mutexes. */
typedef struct _RTL_CRITICAL_SECTION {
  pthread_mutex_t mutex;
  pthread_t owner; /* 0 for none */
  LONG RecursionCount;
} CRITICAL_SECTION, *PCRITICAL_SECTION, *LPCRITICAL_SECTION;

static inline void InitializeCriticalSection(CRITICAL_SECTION* section) {
  memset(section, 0, sizeof *section);
  pthread_mutex_init(&section->mutex, NULL);
}

static inline BOOL InitializeCriticalSectionAndSpinCount(CRITICAL_SECTION* section, DWORD spins) {
  (void)spins; /* only a hint */
  InitializeCriticalSection(section);
  return TRUE;
}

static inline void DeleteCriticalSection(CRITICAL_SECTION* section) {
  pthread_mutex_destroy(&section->mutex);
}

static inline BOOL soft9_enter(CRITICAL_SECTION* section, int (*lock)(pthread_mutex_t*)) {
  if (!pthread_equal(__atomic_load_n(&section->owner, __ATOMIC_RELAXED), pthread_self())) {
    if (lock(&section->mutex) != 0) return FALSE;
    __atomic_store_n(&section->owner, pthread_self(), __ATOMIC_RELAXED);
  }
  ++section->RecursionCount;
  return TRUE;
}

static inline void EnterCriticalSection(CRITICAL_SECTION* section) {
  soft9_enter(section, pthread_mutex_lock);
}

static inline BOOL TryEnterCriticalSection(CRITICAL_SECTION* section) {
  return soft9_enter(section, pthread_mutex_trylock);
}

static inline void LeaveCriticalSection(CRITICAL_SECTION* section) {
  if (--section->RecursionCount > 0) return;
  __atomic_store_n(&section->owner, 0, __ATOMIC_RELAXED);
  pthread_mutex_unlock(&section->mutex);
}

/* Macros, since code passes LONG, ULONG and long, which on Windows have one size. */
#define InterlockedIncrement(target) __atomic_add_fetch(target, 1, __ATOMIC_SEQ_CST)
#define InterlockedDecrement(target) __atomic_sub_fetch(target, 1, __ATOMIC_SEQ_CST)
#define InterlockedExchange(target, value) __atomic_exchange_n(target, value, __ATOMIC_SEQ_CST)
#define InterlockedExchangeAdd(target, value) __atomic_fetch_add(target, value, __ATOMIC_SEQ_CST)
#define InterlockedCompareExchange(target, value, expected) \
  __sync_val_compare_and_swap(target, expected, value)

#endif
