#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, FIRST_BLOCK = 1024, LARGEST_BLOCK = 64 * 1024 };

struct efc_arena_block {
    struct efc_arena_block *previous;
};

static _Noreturn void out_of_memory(void)
{
    fputs("effectc: error: out of memory\n", stderr);
    _Exit(EFC_EXIT_OUT_OF_MEMORY);
}

static size_t product(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        out_of_memory();
    return bytes ? bytes : 1;
}

void *efc_alloc(size_t count, size_t size)
{
    void *memory = calloc(1, product(count, size));
    if (!memory)
        out_of_memory();
    return memory;
}

void *efc_realloc(void *memory, size_t count, size_t size)
{
    void *moved = realloc(memory, product(count, size));
    if (!moved)
        out_of_memory();
    return moved;
}

static char *add_block(efc_arena *arena, size_t bytes)
{
    struct efc_arena_block *block = efc_alloc(1, sizeof *block + bytes);
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->total += bytes;
    return (char *)(block + 1);
}

void *efc_arena_alloc(efc_arena *arena, size_t count, size_t size)
{
    size_t bytes = (product(count, size) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (bytes > arena->left) {
        size_t block = arena->total < LARGEST_BLOCK ? arena->total + FIRST_BLOCK : LARGEST_BLOCK;
        if (bytes > block / 2)
            return add_block(arena, bytes);
        arena->next = add_block(arena, block);
        arena->left = block;
    }
    char *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return memory;
}

void *efc_arena_copy(efc_arena *arena, const void *data, size_t size)
{
    void *copy = efc_arena_alloc(arena, size + 1, 1);
    if (size)
        memcpy(copy, data, size);
    return copy;
}

char *efc_arena_strdup(efc_arena *arena, const char *text)
{
    return text ? efc_arena_copy(arena, text, strlen(text)) : NULL;
}

char *efc_arena_vprintf(efc_arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    char small[256];
    int length = vsnprintf(small, sizeof small, format, args);
    size_t size = length < 0 ? 0 : (size_t)length;
    char *text = efc_arena_alloc(arena, size + 1, 1);
    if (size < sizeof small)
        memcpy(text, small, size);
    else
        vsnprintf(text, size + 1, format, again);
    va_end(again);
    return text;
}

char *efc_arena_printf(efc_arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = efc_arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void efc_arena_free(efc_arena *arena)
{
    while (arena->blocks) {
        struct efc_arena_block *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    *arena = (efc_arena){0};
}

void *efc_vec_grow(efc_arena *arena, void *items, size_t *capacity, size_t item_size)
{
    size_t old = *capacity;
    *capacity = old ? old * 2 : 4;
    if (!arena)
        return efc_realloc(items, *capacity, item_size);
    void *grown = efc_arena_alloc(arena, *capacity, item_size);
    if (old)
        memcpy(grown, items, old * item_size);
    return grown;
}

void efc_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}

int efc_compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}
