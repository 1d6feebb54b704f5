/* A block's members are woven into parts, each a zstd frame. Blocks are compressed apart, so that an
 * edit changes few. To keep what they have in common from being stored in each, a family of
 * neighbouring blocks has a base: the text that a sample of them shares, as their frames' prefix. */
#include "pack/compress.h"

#include "base/system.h"
#include "pack/encode.h"
#include "pack/weave.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <zstd.h>

/* Part of every cache key: raise it with any change to what this file or the weave writes. */
enum { PACKER_REVISION = 3 };

enum {
    /* A fetch decodes a whole part and its base. That may cost this many times what the smallest
     * member would alone, and FREE_COST more, since any frame takes some time to set up. */
    PART_GROWTH = 4,
    FREE_COST = 1500,
    COPIED_PER_COST = 64,
    BASE_GROWTH = 4,     /* a base's size, over the mean of its samples' */
    RECORD_PART = 32768, /* the text of a part of reflection, whose forms are small and many */
    LARGEST_PART = 1 << 20,
    /* Of a part's members together. Even if they share nothing, their weave then fits in a frame. */
    LARGEST_TOTAL = SMAP_MAX_DECODED / 8,

    FAMILY_SPACING = 64, /* one rank in this many starts a family */
    SMALLEST_FAMILY = 3,
    /* A larger sample makes a better base, but more edits change it, and with it the whole family. */
    SAMPLE_GROUPS = 4,
    SAMPLE_BLOCKS = 8,  /* of effects or materials */
    SAMPLE_MEMBERS = 6, /* from each */

    TRIAL_LEVEL = 1,
    LEVEL = 7 /* on a weave, level 19 saves a twentieth more and takes ten times as long */
};

typedef struct family {
    smap_section_id section;
    uint32_t first, count; /* its blocks */
    uint32_t base;         /* its place among the section's bases */
    efc_buf text, frame;   /* of the base; empty if there is none */
    efc_hash hash;
    atomic_bool used;
} family;

typedef struct job {
    family *family;
    efc_block *block;
    size_t weight;
} job;

/* What each thread keeps from job to job. */
typedef struct worker {
    ZSTD_CCtx *zstd;
    bool starved; /* of memory, in zstd */
    efc_buf member, woven, frame;
    EFC_VEC(struct stored_entry {
        efc_hash key;
        size_t size;
    }) stored;
} worker;

typedef struct compressor {
    const efc_pack_input *input;
    efc_section *sections;
    EFC_VEC(family) families;
    EFC_VEC(job) jobs;
    worker *workers;
    atomic_bool failed;
} compressor;

static efc_grain grain_of(smap_section_id section)
{
    if (section < SMAP_SECTION_CODE)
        return EFC_GRAIN_RECORD;
    return section == SMAP_SECTION_CODE + SMAP_TARGET_SPIRV ? EFC_GRAIN_SPIRV : EFC_GRAIN_LINES;
}

/* Valid until the worker's next use of it. */
static efc_str member_bytes(compressor *c, worker *w, const efc_block_member *member)
{
    if (member->bytes || member->blob.size == 0)
        return (efc_str){member->bytes, member->blob.size};
    efc_buf_truncate(&w->member, 0);
    if (c->failed ||
        !c->input->fetch(c->input->user, member->blob, efc_buf_extend(&w->member, member->blob.size))) {
        c->failed = true;
        efc_buf_truncate(&w->member, 0);
    }
    return efc_buf_str(&w->member);
}

/* Replaces `out` with a frame. */
static void compress(worker *w, efc_str content, efc_str prefix, int level, efc_buf *out)
{
    w->zstd = w->zstd ? w->zstd : ZSTD_createCCtx();
    size_t bound = ZSTD_compressBound(content.size);
    efc_buf_truncate(out, 0);
    char *into = efc_buf_extend(out, bound);
    size_t size = w->zstd ? ZSTD_compress_usingDict(w->zstd, into, bound, content.data, content.size,
                                                    prefix.data, prefix.size, level)
                          : 0;
    w->starved |= size == 0 || ZSTD_isError(size);
    efc_buf_truncate(out, w->starved ? 0 : size);
}

/* ---- The cache. Records are in memory and small, so compressing them beats asking it. ---- */

static bool is_cached(const compressor *c, const family *f)
{
    return c->input->cache && f->section >= SMAP_SECTION_REFLECTION;
}

static void begin_key(efc_buf *key, const compressor *c, const family *f, const char *what)
{
    efc_write_string(key, what);
    efc_write_hash(key, c->input->tool);
    efc_write_u32(key, PACKER_REVISION);
    efc_write_u32(key, ZSTD_versionNumber());
    efc_write_u32(key, grain_of(f->section));
}

static efc_hash end_key(efc_buf *key)
{
    efc_hash hash = efc_hash_of(efc_buf_str(key));
    efc_buf_free(key);
    return hash;
}

static void store(compressor *c, worker *w, efc_hash key, efc_str value)
{
    size_t size = c->failed || w->starved ? 0 : efc_cache_put(c->input->cache, key, value);
    if (size)
        EFC_PUSH(w->stored, (struct stored_entry){key, size});
}

/* ---- Bases ---- */

typedef struct sample {
    const efc_block_member *members[SAMPLE_BLOCKS * SAMPLE_MEMBERS];
    uint32_t sources[SAMPLE_BLOCKS * SAMPLE_MEMBERS];
    uint32_t count;
} sample;

static bool has_content(const efc_block *block)
{
    for (size_t m = 0; m < block->members.count; m++)
        if (block->members.items[m].blob.size)
            return true;
    return false;
}

static void sample_block(sample *s, const efc_block *block, uint32_t source)
{
    size_t count = block->lead_count ? block->lead_count : block->members.count,
           taken = count < SAMPLE_MEMBERS ? count : SAMPLE_MEMBERS;
    for (size_t i = 0; i < taken; i++) {
        s->sources[s->count] = source;
        s->members[s->count] = &block->members.items[taken > 1 ? i * (count - 1) / (taken - 1) : 0];
        s->count += s->members[s->count]->blob.size > 0;
    }
}

/* Takes the blocks of lowest rank, so that the choice outlasts other effects' coming and going. The
 * first block does not, since any effect may come before it. */
static sample sample_family(const efc_block *blocks, uint32_t count, uint32_t block_count)
{
    sample s = {0};
    const efc_block *last = NULL, *first = blocks + (count > block_count);
    for (uint32_t source = 0; source < block_count; source++) {
        const efc_block *next = NULL;
        for (const efc_block *block = first; block < blocks + count; block++)
            if ((!last || block->rank > last->rank) && (!next || block->rank < next->rank) &&
                has_content(block))
                next = block;
        if (!next)
            break;
        sample_block(&s, last = next, source);
    }
    return s;
}

static void weave_base(compressor *c, worker *w, family *f, const sample *s)
{
    efc_weave weave = {.grain = grain_of(f->section)};
    size_t total = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        efc_weave_add(&weave, member_bytes(c, w, s->members[i]));
        total += s->members[i]->blob.size;
    }
    /* With this first, zstd never takes the text for a dictionary in its own format. */
    efc_buf_putc(&f->text, '\0');
    size_t limit = BASE_GROWTH * total / (s->count ? s->count : 1);
    efc_weave_write_shared(&weave, s->sources, limit < LARGEST_PART ? limit : LARGEST_PART, &f->text);
    efc_weave_free(&weave);
    compress(w, efc_buf_str(&f->text), (efc_str){0}, LEVEL, &f->frame);
}

static bool read_base(family *f, efc_str entry)
{
    efc_reader in = {entry, false};
    efc_str text = efc_read_bytes(&in), frame = efc_read_bytes(&in);
    if (in.overrun)
        return false;
    efc_buf_append(&f->text, text.data, text.size);
    efc_buf_append(&f->frame, frame.data, frame.size);
    return true;
}

static void make_base(void *user, size_t item, unsigned thread)
{
    compressor *c = user;
    family *f = &c->families.items[item];
    worker *w = &c->workers[thread];
    if (f->count < SMALLEST_FAMILY)
        return;
    sample s = sample_family(c->sections[f->section].blocks.items + f->first, f->count,
                             f->section < SMAP_SECTION_REFLECTION ? SAMPLE_BLOCKS : SAMPLE_GROUPS);
    efc_buf key_text = {0}, entry = {0};
    begin_key(&key_text, c, f, "base");
    for (uint32_t i = 0; i < s.count; i++) {
        efc_write_hash(&key_text, s.members[i]->blob.hash);
        efc_write_u32(&key_text, s.sources[i]);
    }
    efc_hash key = end_key(&key_text);
    if (!is_cached(c, f) || !efc_cache_get(c->input->cache, key, &entry) ||
        !read_base(f, efc_buf_str(&entry))) {
        weave_base(c, w, f, &s);
        efc_buf_truncate(&entry, 0);
        efc_write_bytes(&entry, efc_buf_str(&f->text));
        efc_write_bytes(&entry, efc_buf_str(&f->frame));
        if (is_cached(c, f))
            store(c, w, key, efc_buf_str(&entry));
    }
    f->hash = efc_hash_of(efc_buf_str(&f->text));
    efc_buf_free(&entry);
}

/* ---- Blocks. Their parts are cached as: the member count, whether the base is used, the frame. ---- */

typedef struct part {
    uint32_t member_count;
    size_t smallest;   /* of the members that are not empty; 0 if there is none */
    size_t total;      /* of their sizes */
    size_t next_trial; /* the size of the weave's text at which it could be too slow */
} part;

/* The time that it takes to decompress the content, in units of one compressed byte's. Repeats are
 * nearly free, so it takes a trial to tell. */
static size_t decoding_cost(worker *w, efc_str content, efc_str prefix)
{
    compress(w, content, prefix, TRIAL_LEVEL, &w->frame);
    return w->frame.size + content.size / COPIED_PER_COST;
}

/* What a fetch may cost, if the smallest member compresses as `typical` does. */
static size_t allowed_cost(size_t smallest, size_t typical_size, size_t typical_cost)
{
    return PART_GROWTH * (size_t)((uint64_t)smallest * typical_cost / typical_size) + FREE_COST;
}

static bool base_helps(worker *w, const family *f, part p)
{
    if (f->text.size <= 1 || f->section < SMAP_SECTION_CODE)
        return f->text.size > 1;
    size_t alone = decoding_cost(w, efc_buf_str(&w->woven), (efc_str){0});
    size_t based = decoding_cost(w, efc_buf_str(&w->woven), efc_buf_str(&f->text));
    size_t total = based + f->frame.size;
    return based < alone - alone / 8 &&
           (total <= alone + alone / 4 || total <= allowed_cost(p.smallest, f->text.size, f->frame.size));
}

static void write_part(worker *w, const family *f, const efc_weave *weave, part p, efc_buf *parts)
{
    efc_buf_truncate(&w->woven, 0);
    efc_weave_write(weave, p.member_count, &w->woven);
    bool based = base_helps(w, f, p);
    compress(w, efc_buf_str(&w->woven), based ? efc_buf_str(&f->text) : (efc_str){0}, LEVEL, &w->frame);
    efc_write_u32(parts, p.member_count);
    efc_write_u32(parts, based);
    efc_write_bytes(parts, efc_buf_str(&w->frame));
}

/* Whether a fetch from the part would be too slow, now that the weave has one more member. */
static bool overflows(worker *w, const efc_weave *weave, part *p, efc_str member)
{
    if (!p->smallest || !member.size)
        return false;
    if (weave->text.size > member.size + (weave->grain == EFC_GRAIN_RECORD ? RECORD_PART : LARGEST_PART))
        return true;
    size_t smallest = member.size < p->smallest ? member.size : p->smallest;
    if (weave->grain == EFC_GRAIN_RECORD || weave->text.size <= PART_GROWTH * smallest + FREE_COST ||
        (weave->text.size <= p->next_trial && smallest == p->smallest))
        return false;
    size_t member_cost = decoding_cost(w, member, (efc_str){0}) + 1;
    size_t allowed = allowed_cost(smallest, member.size, member_cost);
    size_t cost = decoding_cost(w, efc_buf_str(&weave->text), (efc_str){0});
    if (cost > allowed)
        return true;
    p->next_trial = weave->text.size + (size_t)((uint64_t)(allowed - cost) * member.size / member_cost);
    return false;
}

static void weave_block(compressor *c, worker *w, const job *j, efc_buf *parts)
{
    efc_weave weave = {.grain = grain_of(j->family->section)};
    part p = {0};
    for (size_t m = 0; m < j->block->members.count; m++) {
        efc_str bytes = member_bytes(c, w, &j->block->members.items[m]);
        bool full = p.member_count == SMAP_GROUP_SIZE ||
                    (p.total && bytes.size && p.total + bytes.size > LARGEST_TOTAL);
        if (!full)
            efc_weave_add(&weave, bytes);
        if (full || overflows(w, &weave, &p, bytes)) {
            write_part(w, j->family, &weave, p, parts);
            efc_weave_free(&weave);
            efc_weave_add(&weave, bytes);
            p = (part){0};
        }
        p.member_count++;
        p.total += bytes.size;
        if (bytes.size && (!p.smallest || bytes.size < p.smallest))
            p.smallest = bytes.size;
    }
    if (p.smallest)
        write_part(w, j->family, &weave, p, parts);
    efc_weave_free(&weave);
}

static bool assemble_block(const job *j, efc_str parts)
{
    efc_buf list = {0}, frames = {0}, *out = &j->block->stored;
    efc_reader in = {parts, false};
    bool based = false;
    while (in.rest.size && !in.overrun) {
        efc_encode_number(&list, efc_read_u32(&in));
        uint32_t base = efc_read_u32(&in) ? j->family->base + 1 : 0;
        efc_str frame = efc_read_bytes(&in);
        efc_encode_number(&list, base);
        efc_encode_number(&list, (uint32_t)frame.size);
        efc_write_u32(&list, smap_check(frame.data, frame.size, 0));
        efc_buf_append(&frames, frame.data, frame.size);
        based |= base != 0;
    }
    if (!in.overrun) {
        efc_encode_bytes(out, efc_buf_str(&j->block->notes));
        efc_encode_bytes(out, efc_buf_str(&list));
        j->block->head_size = out->size;
        efc_buf_append(out, frames.data, frames.size);
        if (based)
            j->family->used = true;
    }
    efc_buf_free(&list);
    efc_buf_free(&frames);
    return !in.overrun;
}

static void make_block(void *user, size_t item, unsigned thread)
{
    compressor *c = user;
    const job *j = &c->jobs.items[item];
    efc_buf key_text = {0}, parts = {0};
    begin_key(&key_text, c, j->family, "block");
    efc_write_hash(&key_text, j->family->hash);
    for (size_t m = 0; m < j->block->members.count; m++)
        efc_write_hash(&key_text, j->block->members.items[m].blob.hash);
    efc_hash key = end_key(&key_text);
    bool cached = j->weight && is_cached(c, j->family);
    if (!cached || !efc_cache_get(c->input->cache, key, &parts) || !assemble_block(j, efc_buf_str(&parts))) {
        efc_buf_truncate(&parts, 0);
        weave_block(c, &c->workers[thread], j, &parts);
        assemble_block(j, efc_buf_str(&parts));
        if (cached)
            store(c, &c->workers[thread], key, efc_buf_str(&parts));
    }
    efc_buf_free(&parts);
}

/* ---- Planning ---- */

static void plan_families(compressor *c, smap_section_id id)
{
    const efc_section *section = &c->sections[id];
    family *last = NULL;
    for (uint32_t b = 0, base = 0; b < section->blocks.count; b++) {
        const efc_block *block = &section->blocks.items[b];
        if (block->members.count == 0)
            return;
        if (!last || block->kind != block[-1].kind ||
            (block->rank % FAMILY_SPACING == 0 && last->count >= FAMILY_SPACING / 2)) {
            EFC_PUSH(c->families, (family){.section = id, .first = b, .base = base++});
            last = &c->families.items[c->families.count - 1];
        }
        last->count++;
    }
}

static int heaviest_first(const void *a, const void *b)
{
    size_t left = ((const job *)a)->weight, right = ((const job *)b)->weight;
    return (left < right) - (left > right);
}

static void plan_jobs(compressor *c)
{
    for (size_t i = 0; i < c->families.count; i++) {
        family *f = &c->families.items[i];
        for (uint32_t b = 0; b < f->count; b++) {
            job j = {f, &c->sections[f->section].blocks.items[f->first + b], 0};
            for (size_t m = 0; m < j.block->members.count; m++)
                j.weight += j.block->members.items[m].blob.size;
            EFC_PUSH(c->jobs, j);
        }
    }
    efc_sort(c->jobs.items, c->jobs.count, sizeof(job), heaviest_first);
}

static void finish_worker(compressor *c, worker *w, efc_diags *diags)
{
    if (w->starved)
        c->failed = !efc_fail(diags, NULL, "out of memory while compressing");
    for (size_t i = 0; i < w->stored.count; i++)
        efc_cache_publish(c->input->cache, w->stored.items[i].key, w->stored.items[i].size, false);
    free(w->stored.items);
    ZSTD_freeCCtx(w->zstd);
    efc_buf_free(&w->member);
    efc_buf_free(&w->woven);
    efc_buf_free(&w->frame);
}

bool efc_sections_compress(efc_section sections[SMAP_SECTION_COUNT], const efc_pack_input *input,
                           efc_diags *diags)
{
    unsigned threads = input->threads ? input->threads : 1;
    compressor c = {.input = input, .sections = sections, .workers = efc_alloc(threads, sizeof(worker))};
    for (int id = 0; id < SMAP_SECTION_COUNT; id++)
        plan_families(&c, id);
    plan_jobs(&c);
    efc_parallel_for(c.families.count, threads, make_base, &c);
    efc_parallel_for(c.jobs.count, threads, make_block, &c);

    for (size_t i = 0; i < c.families.count; i++) {
        family *f = &c.families.items[i];
        if (!f->used)
            efc_buf_free(&f->frame);
        EFC_PUSH(sections[f->section].bases, f->frame);
        efc_buf_free(&f->text);
    }
    for (unsigned t = 0; t < threads; t++)
        finish_worker(&c, &c.workers[t], diags);
    free(c.workers);
    free(c.families.items);
    free(c.jobs.items);
    return !c.failed;
}

void efc_section_free(efc_section *section)
{
    for (size_t b = 0; b < section->blocks.count; b++) {
        free(section->blocks.items[b].members.items);
        efc_buf_free(&section->blocks.items[b].notes);
        efc_buf_free(&section->blocks.items[b].stored);
    }
    for (size_t b = 0; b < section->bases.count; b++)
        efc_buf_free(&section->bases.items[b]);
    free(section->blocks.items);
    free(section->bases.items);
}
