#include "effect/batch.h"

#include "base/system.h"

enum { BATCH_SIZE = 256, FILES_PER_THREAD = 32, LARGEST_KEPT = 64 << 10 };

typedef struct batch {
    const efc_input *inputs;
    efc_document docs[BATCH_SIZE];
} batch;

/* Keeps only a document that has nothing to report. Any other is read again in its turn, so that
 * messages come in one order, and so is a large one, so that a batch stays small. */
static void read_ahead(void *user, size_t item, unsigned thread)
{
    (void)thread;
    batch *b = user;
    efc_arena scratch = {0};
    efc_diags unheard = {0};
    efc_reading quiet = {.arena = &scratch, .diags = &unheard};
    efc_document *doc = &b->docs[item];
    if (efc_document_read(doc, &quiet, b->inputs[item].path) || doc->text.size > LARGEST_KEPT ||
        !efc_document_parse(doc))
        efc_document_free(doc);
    efc_diags_free(&unheard);
    efc_arena_free(&scratch);
}

void efc_batch_read(efc_reading *reading, const efc_input *inputs, size_t count, efc_document_user *use,
                    void *user)
{
    for (size_t first = 0; first < count; first += BATCH_SIZE) {
        size_t size = count - first < BATCH_SIZE ? count - first : BATCH_SIZE;
        unsigned threads = (unsigned)size / FILES_PER_THREAD;
        batch b = {.inputs = inputs + first};
        if (threads > 1)
            efc_parallel_for(size, threads < efc_cpu_count() ? threads : efc_cpu_count(), read_ahead, &b);
        for (size_t i = 0; i < size; i++) {
            efc_document *doc = &b.docs[i];
            doc->reading = reading;
            use(user, &b.inputs[i], doc,
                doc->root ? NULL : efc_document_read(doc, reading, b.inputs[i].path));
            efc_document_free(doc);
        }
    }
}
