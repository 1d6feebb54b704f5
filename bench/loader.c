/* Times the loader on the archives that are named as arguments, each beside what it is measured against.
 * Every figure is the best of several rounds, or the median over shaders of that. */
#include <shadermap/shadermap.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zstd.h>

enum {
    ROUNDS = 15,
    LOOKUPS = 1 << 16,
    MOST_FLAT = 1 << 24,
    MOST_SCANNED = 1 << 21,
    SAMPLED_SHADERS = 64,
    TEXT_SIZE = 512
};

static volatile uint32_t sink;

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void keep_best(double *best, double start, size_t repeats)
{
    double each = (now_ns() - start) / (double)repeats;
    *best = *best == 0 || each < *best ? each : *best;
}

static uint64_t random_below(uint64_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 24) % limit;
}

static void need(smap_result result)
{
    if (result != SMAP_OK) {
        fprintf(stderr, "loader: %s\n", smap_result_string(result));
        exit(1);
    }
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    need(memory ? SMAP_OK : SMAP_ERROR_OUT_OF_MEMORY);
    return memory;
}

static void print_row(const char *path, const char *what, double ours, const char *unit, const char *against,
                      double theirs)
{
    const char *slash = strrchr(path, '/');
    printf("| %s | %s | %.2f %s |", slash ? slash + 1 : path, what, ours, unit);
    if (against)
        printf(" %s: %.2f %s | %.3g |\n", against, theirs, unit, ours / theirs);
    else
        puts(" | |");
}

static double time_opening(const char *path)
{
    enum { OPENS = 200 };
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now_ns();
        for (int i = 0; i < OPENS; i++) {
            smap_archive *map;
            need(smap_open(&(smap_desc){.path = path}, &map));
            smap_close(map);
        }
        keep_best(&best, start, OPENS);
    }
    return best;
}

/* ---- Finding a variant ---- */

/* ShaderMake's method: compare the keyword string with each variant's in turn. */
static double time_scan(const smap_pass *pass)
{
    enum { SCANS = 32 };
    char **texts = allocate(pass->variant_count, sizeof *texts), text[TEXT_SIZE];
    for (uint64_t n = 0; n < pass->variant_count; n++) {
        smap_key key;
        need(smap_variant_key(pass, n, &key));
        smap_key_describe(pass, key, text, sizeof text);
        texts[n] = strdup(text);
    }
    double best = 0;
    for (int round = 0; round < 3; round++) {
        double start = now_ns();
        for (uint64_t i = 0; i < SCANS; i++) {
            const char *wanted = texts[pass->variant_count * (2 * i + 1) / (2 * SCANS)];
            uint32_t n = 0;
            while (strcmp(texts[n], wanted) != 0)
                n++;
            sink = n;
        }
        keep_best(&best, start, SCANS);
    }
    for (uint64_t n = 0; n < pass->variant_count; n++)
        free(texts[n]);
    free((void *)texts);
    return best;
}

/* The flat table is read in line, by a number that is already known. */
static void time_lookups(const char *path, const smap_pass *pass)
{
    smap_variant *flat = allocate(pass->variant_count, sizeof *flat), found;
    smap_key *keys = allocate(LOOKUPS, sizeof *keys), key;
    uint64_t *numbers = allocate(LOOKUPS, sizeof *numbers);
    for (uint64_t n = 0; n < pass->variant_count; n++) {
        need(smap_variant_key(pass, n, &key));
        need(smap_variant_find(pass, key, &flat[n]));
    }
    double ours = 0, theirs = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < LOOKUPS; i++)
            need(smap_variant_key(pass, numbers[i] = random_below(pass->variant_count), &keys[i]));
        double start = now_ns();
        for (size_t i = 0; i < LOOKUPS; i++) {
            smap_variant_find(pass, keys[i], &found);
            sink = found.shaders[SMAP_STAGE_VS] + found.shaders[SMAP_STAGE_PS];
        }
        keep_best(&ours, start, LOOKUPS);
        start = now_ns();
        for (size_t i = 0; i < LOOKUPS; i++)
            sink = flat[numbers[i]].shaders[SMAP_STAGE_VS] + flat[numbers[i]].shaders[SMAP_STAGE_PS];
        keep_best(&theirs, start, LOOKUPS);
    }
    print_row(path, "find a variant", ours, "ns", "a flat table", theirs);
    if (pass->variant_count <= MOST_SCANNED)
        print_row(path, "find a variant", ours, "ns", "a scan of strings", time_scan(pass));
    free(flat);
    free(keys);
    free(numbers);
}

/* ---- Fetching. Nothing is kept between fetches, so each is a first one. ---- */

typedef struct fetch_time {
    double ours, alone;
} fetch_time;

static fetch_time time_fetch(const smap_archive *map, smap_shader shader, smap_target target)
{
    size_t size;
    need(smap_code_size(map, shader, target, &size));
    char *code = allocate(size, 1), *frame = allocate(ZSTD_compressBound(size), 1);
    need(smap_code_fetch(map, shader, target, code, size, NULL));
    size_t frame_size = ZSTD_compress(frame, ZSTD_compressBound(size), code, size, 19);
    fetch_time best = {0, 0};
    for (int round = 0; round < ROUNDS; round++) {
        double start = now_ns();
        need(smap_code_size(map, shader, target, &size));
        need(smap_code_fetch(map, shader, target, code, size, NULL));
        keep_best(&best.ours, start, 1);
        start = now_ns();
        need(ZSTD_decompress(code, size, frame, frame_size) == size ? SMAP_OK : SMAP_ERROR_CORRUPT);
        keep_best(&best.alone, start, 1);
    }
    free(code);
    free(frame);
    return best;
}

static int by_ratio(const void *a, const void *b)
{
    const fetch_time *left = a, *right = b;
    double difference = left->ours / left->alone - right->ours / right->alone;
    return (difference > 0) - (difference < 0);
}

/* The first variant is mostly the smallest, and so the worst case; the others are random. */
static void time_fetches(const char *path, const smap_archive *map, const smap_pass *pass, smap_target target)
{
    fetch_time times[SAMPLED_SHADERS * SMAP_STAGE_COUNT];
    size_t count = 0;
    for (int i = 0; i < SAMPLED_SHADERS; i++) {
        smap_key key;
        smap_variant variant;
        need(smap_variant_key(pass, i ? random_below(pass->variant_count) : 0, &key));
        need(smap_variant_find(pass, key, &variant));
        for (int stage = 0; stage < SMAP_STAGE_COUNT; stage++)
            if (variant.shaders[stage] != SMAP_NONE && (stage != SMAP_STAGE_VS || i % 8 == 0))
                times[count++] = time_fetch(map, variant.shaders[stage], target);
    }
    qsort(times, count, sizeof *times, by_ratio);
    for (int worst = 0; worst < 2; worst++) {
        char what[TEXT_SIZE];
        fetch_time time = times[worst ? count - 1 : count / 2];
        snprintf(what, sizeof what, "first fetch, %s, %s", smap_target_name(target),
                 worst ? "worst" : "median");
        print_row(path, what, time.ours / 1e3, "us", "zstd on it alone", time.alone / 1e3);
    }
}

static void time_archive(const char *path)
{
    smap_archive *map;
    need(smap_open(&(smap_desc){.path = path}, &map));
    const smap_effect *effect = NULL;
    double loading = 0;
    for (int round = 0; round < ROUNDS; round++) {
        smap_free(map, effect);
        double start = now_ns();
        need(smap_effect_load(map, smap_get_info(map).effect_count / 2, &effect));
        keep_best(&loading, start, 1);
    }
    print_row(path, "load the middle effect", loading / 1e3, "us", NULL, 0);
    const smap_pass *pass = effect->passes;
    need(pass->variant_count ? SMAP_OK : SMAP_ERROR_VARIANT_NOT_BUILT);
    if (pass->variant_count <= MOST_FLAT)
        time_lookups(path, pass);
    for (int target = 0; target < SMAP_TARGET_COUNT; target++)
        if (pass->target_mask >> target & 1)
            time_fetches(path, map, pass, (smap_target)target);
    smap_free(map, effect);
    smap_close(map);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: loader MAP...\n", stderr);
        return 2;
    }
    puts("| Archive | Operation | Time | Beside | Ratio |\n|---|---|---|---|---|");
    double first = 0;
    for (int i = 1; i < argc; i++) {
        double opening = time_opening(argv[i]) / 1e3;
        first = i == 1 ? opening : first;
        print_row(argv[i], "open and close", opening, "us", i == 1 ? NULL : "the first archive", first);
        time_archive(argv[i]);
    }
    return 0;
}
