/* Typed values from a document. Each function takes NULL for an absent value, and then does nothing.
 * A value of the wrong form is reported and counts as absent. Text is copied to the reading's arena. */
#pragma once

#include "effect/document.h"
#include "effect/hints.h"

/* Text from a file, with its place, for errors that show only later. */
typedef struct efc_phrase {
    const char *text;
    efc_location at;
} efc_phrase;

typedef EFC_VEC(efc_phrase) efc_phrases;

/* One spelling of an enum's value. A NULL name ends a table. */
typedef struct efc_name {
    const char *name;
    int value;
} efc_name;

/* A member's value; NULL also if it is JSON's null, or if `object` is not one. */
const cJSON *efc_json_get(const cJSON *object, const char *key);
/* The same for a member with two spellings, of which only one may be used. */
const cJSON *efc_json_either(efc_document *doc, const cJSON *object, const char *key, const char *other);
/* The same, but it is an error if the member is absent. */
const cJSON *efc_json_require(efc_document *doc, const cJSON *object, const char *key);
/* Whether it is an object. Warns of each key that is not among the space-separated `keys`. */
bool efc_json_object(efc_document *doc, const cJSON *node, const char *keys);
void efc_json_warn_unknown(efc_document *doc, const cJSON *member, const char *const *keys, size_t count);
/* As efc_json_get, but more than 1024 entries are an error. It is for lists whose entries are compared
 * with each other, or applied to every pass. */
const cJSON *efc_json_bounded(efc_document *doc, const cJSON *object, const char *key);
/* Reports that the value should be `what`, and returns false. */
bool efc_json_expected(efc_document *doc, const cJSON *node, const char *what);

/* The first member of an object, or NULL. The others follow by `next`. */
const cJSON *efc_json_members(efc_document *doc, const cJSON *object);
/* These go through an array. Any other value stands for an array of just itself. */
const cJSON *efc_json_first(const cJSON *list);
const cJSON *efc_json_next(const cJSON *list, const cJSON *item);

/* Text that is not empty and has no control characters, or NULL. */
const char *efc_json_text(efc_document *doc, const cJSON *node);
/* The same, but a number or a boolean is spelled out as HLSL's preprocessor reads it. */
const char *efc_json_token(efc_document *doc, const cJSON *node);
/* The same, but 2.0 is 2: values of axes are matched as text, and some writers add the point. */
const char *efc_json_axis_value(efc_document *doc, const cJSON *node);
void efc_json_phrases(efc_document *doc, const cJSON *list, efc_phrases *out);
/* A member's key, held to the same rules. */
const char *efc_json_key(efc_document *doc, const cJSON *member);

/* These return whether they set *out. They also take the value in quotes. */
bool efc_json_bool(efc_document *doc, const cJSON *node, bool *out);
bool efc_json_float(efc_document *doc, const cJSON *node, float *out);
bool efc_json_integer(efc_document *doc, const cJSON *node, int64_t least, int64_t most, int64_t *out);
/* In any letter case, with or without underscores. Of names with one value, errors list the first. */
bool efc_json_enum(efc_document *doc, const cJSON *node, const efc_name *names, int *out);
