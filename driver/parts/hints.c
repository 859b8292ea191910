/* ---- Hints to the compiler. They change no result. ----
 *
 * A small CPU spends as long on fetching a job's code as on running it. So the steps that most jobs
 * take are SHARED, and lie together. Each runs straight through, with its helpers INLINE, and what
 * RARELY happens lies off that path, in functions ASIDE. */

#ifdef __GNUC__
#define SHARED static __attribute__((hot, noinline))
#define ASIDE static __attribute__((noinline))
#define RARELY(condition) __builtin_expect((condition) != 0, 0)
#define USUALLY(condition) __builtin_expect((condition) != 0, 1)
#else
#define SHARED static
#define ASIDE static
#define RARELY(condition) ((condition) != 0)
#define USUALLY(condition) ((condition) != 0)
#endif

#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif

/* All ones for a 1. A compiler that knew of only two values could branch on the secret bit. */
INLINE uint32_t mask_of(uint32_t bit) {
    uint32_t mask = 0 - bit;
#ifdef __GNUC__
    __asm__("" : "+r"(mask));
#endif
    return mask;
}
