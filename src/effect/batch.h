/* Reads and parses many files on several threads, and hands them over in order. */
#pragma once

#include "effect/inputs.h"

/* `failure` is efc_document_read's result. The document may be parsed already, and is freed afterwards. */
typedef void efc_document_user(void *user, const efc_input *input, efc_document *doc, const char *failure);

/* Calls `use` on the caller's thread. */
void efc_batch_read(efc_reading *reading, const efc_input *inputs, size_t count, efc_document_user *use,
                    void *user);
