/* Allocation for the compiler. Running out of memory ends the process, so no caller checks. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EFC_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define EFC_PRINTF(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

/* The status with which a process ends when memory runs out. */
enum { EFC_EXIT_OUT_OF_MEMORY = 1 };

/* Zeroed heap memory, released with free(). */
void *efc_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *efc_realloc(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/* Allocations that are released together. A zeroed arena is ready for use. */
typedef struct efc_arena {
    struct efc_arena_block *blocks;
    char *next;
    size_t left, total;
} efc_arena;

/* Zeroed, and aligned for any scalar. */
void *efc_arena_alloc(efc_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
/* A copy with a NUL after it. */
void *efc_arena_copy(efc_arena *arena, const void *data, size_t size);
/* NULL stays NULL. */
char *efc_arena_strdup(efc_arena *arena, const char *text);
char *efc_arena_printf(efc_arena *arena, const char *format, ...) EFC_PRINTF(2, 3);
char *efc_arena_vprintf(efc_arena *arena, const char *format, va_list args) EFC_PRINTF(2, 0);
/* Releases everything and leaves the arena ready for use. */
void efc_arena_free(efc_arena *arena);

#define EFC_NEW(arena, type, count) ((type *)efc_arena_alloc((arena), (count), sizeof(type)))

/* A growing array, empty when zeroed. It lives on the heap (EFC_PUSH, then free its items) or in
 * one arena (EFC_ARENA_PUSH). The value pushed must neither read nor change the same array. */
#define EFC_VEC(type)                                                                                        \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

#define EFC_ARENA_PUSH(arena, vec, ...)                                                                      \
    ((vec).count == (vec).capacity                                                                           \
         ? (void)((vec).items = efc_vec_grow((arena), (void *)(vec).items, &(vec).capacity,                  \
                                             sizeof(__typeof__(*(vec).items))))                              \
         : (void)0,                                                                                          \
     (void)((vec).items[(vec).count] = (__VA_ARGS__)), (void)(vec).count++)
#define EFC_PUSH(vec, ...) EFC_ARENA_PUSH(NULL, vec, __VA_ARGS__)

void *efc_vec_grow(efc_arena *arena, void *items, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

typedef EFC_VEC(const char *) efc_strings;
typedef EFC_VEC(uint32_t) efc_words;

/* qsort, which also accepts an empty array at NULL. */
void efc_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
/* Orders `const char *` items by their bytes. */
int efc_compare_strings(const void *a, const void *b);
