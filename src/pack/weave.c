#include "pack/weave.h"

#include "pack/encode.h"

#include <stdlib.h>

/* No member has a piece twice: the second time that it has the same text is another piece. */
typedef struct efc_piece {
    uint32_t start, size;
    uint32_t again; /* the piece for the next time; 0 if there is none yet */
    /* In the piece for the first time: the last member that had the text, and the piece that it got. */
    uint32_t last_member, last_piece;
} efc_piece;

/* ---- Cutting. Short pieces, such as a brace, would match in the wrong places. ---- */

static size_t line_size(const char *at, size_t left)
{
    const char *newline = memchr(at, '\n', left);
    return newline ? (size_t)(newline - at) + 1 : left;
}

static size_t cut_lines(const char *at, size_t left)
{
    size_t size = line_size(at, left);
    while (size < left) {
        size_t next = size;
        while (next < left && (at[next] == ' ' || at[next] == '\t'))
            next++;
        if (next < left && at[next] != '{' && at[next] != '}' && at[next] != '\n')
            break;
        size = next + line_size(at + next, left - next);
    }
    return size;
}

static size_t cut_spirv(const char *at, size_t left, bool first)
{
    enum { HEADER_SIZE = 20 };
    if (left < 4)
        return left;
    size_t size = first ? HEADER_SIZE : 4 * ((size_t)(uint8_t)at[2] | (size_t)(uint8_t)at[3] << 8);
    return size && size < left ? size : left;
}

/* Cuts after each string. */
static size_t cut_record(const char *at, size_t left)
{
    for (size_t i = 2; i < left; i++)
        if (at[i] == '\0' && at[i - 1] >= '0' && at[i - 2] >= '0')
            return i + 1;
    return left;
}

static size_t cut(efc_grain grain, efc_str member, size_t start)
{
    const char *at = member.data + start;
    size_t left = member.size - start;
    if (grain == EFC_GRAIN_SPIRV)
        return cut_spirv(at, left, start == 0);
    return grain == EFC_GRAIN_LINES ? cut_lines(at, left) : cut_record(at, left);
}

static uint32_t new_piece(efc_weave *weave, efc_str text)
{
    EFC_PUSH(weave->pieces, (efc_piece){(uint32_t)weave->text.size, (uint32_t)text.size, 0, EFC_ABSENT, 0});
    efc_buf_append(&weave->text, text.data, text.size);
    return (uint32_t)weave->pieces.count - 1;
}

static uint32_t piece_for(efc_weave *weave, efc_str text)
{
    uint32_t first = efc_table_add(&weave->by_content, efc_hash_of(text), (uint32_t)weave->pieces.count);
    uint32_t piece = first == weave->pieces.count ? new_piece(weave, text) : first;
    if (weave->pieces.items[first].last_member == weave->member_count) {
        uint32_t last = weave->pieces.items[first].last_piece;
        piece = weave->pieces.items[last].again ? weave->pieces.items[last].again : new_piece(weave, text);
        weave->pieces.items[last].again = piece;
    }
    weave->pieces.items[first].last_member = weave->member_count;
    weave->pieces.items[first].last_piece = piece;
    return piece;
}

void efc_weave_add(efc_weave *weave, efc_str member)
{
    for (size_t start = 0, size; start < member.size; start += size) {
        size = cut(weave->grain, member, start);
        uint32_t piece = piece_for(weave, (efc_str){member.data + start, size});
        EFC_PUSH(weave->sequence, piece);
    }
    weave->ends[weave->member_count++] = (uint32_t)weave->sequence.count;
}

void efc_weave_free(efc_weave *weave)
{
    efc_buf_free(&weave->text);
    free(weave->pieces.items);
    free(weave->sequence.items);
    efc_table_free(&weave->by_content);
    *weave = (efc_weave){.grain = weave->grain};
}

/* ---- Merging: all members advance together, and a piece is written once all that have it are at it ---- */

enum { SET_WORDS = SMAP_GROUP_SIZE / 64 };

typedef struct member_set {
    uint64_t words[SET_WORDS];
} member_set;

typedef struct piece_state {
    member_set waiting; /* the members that are at it */
    member_set coming;  /* those that have it further on */
    uint32_t coming_count;
    uint32_t visit, visit_place; /* for break_cycle */
} piece_state;

typedef struct merger {
    const efc_weave *weave;
    uint32_t member_count, visit;
    uint32_t at[SMAP_GROUP_SIZE]; /* each member's place in the sequence */
    piece_state *states;
    efc_words ready;

    efc_buf text, runs, sets;
    efc_table set_numbers;
    member_set run_set;
    size_t run_start;
} merger;

static void arrive(merger *m, uint32_t member)
{
    if (m->at[member] == m->weave->ends[member])
        return;
    uint32_t piece = m->weave->sequence.items[m->at[member]];
    piece_state *state = &m->states[piece];
    state->waiting.words[member / 64] |= (uint64_t)1 << member % 64;
    state->coming.words[member / 64] &= ~((uint64_t)1 << member % 64);
    if (--state->coming_count == 0)
        EFC_PUSH(m->ready, piece);
}

static void end_run(merger *m)
{
    if (m->text.size == m->run_start)
        return;
    char bytes[SMAP_GROUP_SIZE / 8];
    efc_str set = {bytes, (m->member_count + 7) / 8};
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(m->run_set.words[i / 8] >> i % 8 * 8);
    uint32_t fresh = (uint32_t)m->set_numbers.count,
             number = efc_table_add(&m->set_numbers, efc_hash_of(set), fresh);
    if (number == fresh)
        efc_buf_append(&m->sets, set.data, set.size);
    efc_encode_number(&m->runs, (uint32_t)(m->text.size - m->run_start));
    efc_encode_number(&m->runs, number == fresh ? 0 : number + 1);
    m->run_start = m->text.size;
}

static void write_piece(merger *m, uint32_t number)
{
    member_set set = m->states[number].waiting;
    m->states[number].waiting = (member_set){0};
    if (memcmp(&set, &m->run_set, sizeof set) != 0)
        end_run(m);
    m->run_set = set;
    const efc_piece *piece = &m->weave->pieces.items[number];
    efc_buf_append(&m->text, m->weave->text.data + piece->start, piece->size);
    for (uint32_t w = 0; w < SET_WORDS; w++) {
        for (uint64_t bits = set.words[w]; bits; bits &= bits - 1) {
            uint32_t member = w * 64 + (uint32_t)__builtin_ctzll(bits);
            m->at[member]++;
            arrive(m, member);
        }
    }
}

static uint32_t first_member(const member_set *set)
{
    uint32_t w = 0;
    while (w + 1 < SET_WORDS && !set->words[w])
        w++;
    return w * 64 + (uint32_t)__builtin_ctzll(set->words[w]);
}

/* Members have some pieces in different orders, so each waits for another and one piece must be
 * written twice. The one whose latecomer is farthest from it has most likely moved. */
static uint32_t break_cycle(merger *m, uint32_t member)
{
    enum { FARTHEST = 256 };
    const uint32_t *sequence = m->weave->sequence.items;
    uint32_t path[SMAP_GROUP_SIZE], length = 0, piece = sequence[m->at[member]];
    for (m->visit++; m->states[piece].visit != m->visit;
         piece = sequence[m->at[first_member(&m->states[piece].coming)]]) {
        m->states[piece].visit = m->visit;
        m->states[piece].visit_place = length;
        path[length++] = piece;
    }
    uint32_t best = piece, best_distance = 0;
    for (uint32_t i = m->states[piece].visit_place; i < length; i++) {
        const uint32_t *ahead = sequence + m->at[first_member(&m->states[path[i]].coming)];
        uint32_t distance = 1;
        while (distance < FARTHEST && ahead[distance] != path[i])
            distance++;
        if (distance > best_distance) {
            best = path[i];
            best_distance = distance;
        }
    }
    return best;
}

static void merge_members(merger *m)
{
    const efc_weave *weave = m->weave;
    m->states = efc_alloc(weave->pieces.count + 1, sizeof *m->states);
    for (uint32_t member = 0; member < m->member_count; member++) {
        m->at[member] = member ? weave->ends[member - 1] : 0;
        for (uint32_t i = m->at[member]; i < weave->ends[member]; i++) {
            piece_state *state = &m->states[weave->sequence.items[i]];
            state->coming.words[member / 64] |= (uint64_t)1 << member % 64;
            state->coming_count++;
        }
    }
    for (uint32_t member = m->member_count; member-- > 0;)
        arrive(m, member);
    for (uint32_t member = 0; member < m->member_count; member++)
        while (m->at[member] < weave->ends[member])
            write_piece(m, m->ready.count ? m->ready.items[--m->ready.count] : break_cycle(m, member));
    end_run(m);
}

static void merger_free(merger *m)
{
    free(m->states);
    free(m->ready.items);
    efc_buf_free(&m->text);
    efc_buf_free(&m->runs);
    efc_buf_free(&m->sets);
    efc_table_free(&m->set_numbers);
}

void efc_weave_write(const efc_weave *weave, uint32_t member_count, efc_buf *out)
{
    merger m = {.weave = weave, .member_count = member_count};
    merge_members(&m);
    efc_encode_bytes(out, efc_buf_str(&m.text));
    efc_encode_bytes(out, efc_buf_str(&m.runs));
    efc_buf_append(out, m.sets.data, m.sets.size);
    merger_free(&m);
}

/* ---- What sources share ---- */

typedef struct spread {
    uint32_t source_count, last_source;
} spread;

static uint32_t least_spread(const efc_weave *weave, const spread *spreads, size_t limit)
{
    size_t sizes[SMAP_GROUP_SIZE + 1] = {0}, total = 0;
    for (size_t p = 0; p < weave->pieces.count; p++)
        sizes[spreads[p].source_count] += weave->pieces.items[p].size;
    uint32_t count = SMAP_GROUP_SIZE;
    while (count > 1 && (total += sizes[count]) <= limit)
        count--;
    return count + 1;
}

void efc_weave_write_shared(efc_weave *weave, const uint32_t *sources, size_t limit, efc_buf *out)
{
    spread *spreads = efc_alloc(weave->pieces.count + 1, sizeof *spreads);
    uint32_t *sequence = weave->sequence.items;
    for (uint32_t member = 0, i = 0; member < weave->member_count; member++) {
        for (; i < weave->ends[member]; i++) {
            spread *s = &spreads[sequence[i]];
            s->source_count += !s->source_count || s->last_source != sources[member];
            s->last_source = sources[member];
        }
    }
    /* The rest goes before merging, so that an edit to one source's own pieces changes nothing. */
    uint32_t least = least_spread(weave, spreads, limit), kept = 0;
    for (uint32_t member = 0, i = 0; member < weave->member_count; member++) {
        for (; i < weave->ends[member]; i++)
            if (spreads[sequence[i]].source_count >= least)
                sequence[kept++] = sequence[i];
        weave->ends[member] = kept;
    }
    weave->sequence.count = kept;
    merger m = {.weave = weave, .member_count = weave->member_count};
    merge_members(&m);
    efc_buf_append(out, m.text.data, m.text.size);
    merger_free(&m);
    free(spreads);
}
