#include "draw/names.h"

#include <stdio.h>
#include <stdlib.h>

static const char digits[] = "0123456789";

static smd_name add(smd_names *names, const char *text, size_t length)
{
    smap_hash key = smd_hash(text, length);
    smd_name_record *record = smd_table_find(&names->by_text, key);
    if (record)
        return record->name;
    record = smd_alloc(names->host, 1, sizeof *record + length + 1);
    if (!record || !SMD_RESERVE(names->host, names->records, 1) ||
        !smd_table_add(names->host, &names->by_text, key, record)) {
        smd_free(names->host, record);
        return SMD_NO_NAME;
    }
    memcpy(record->text, text, length);
    record->name = record->array = (smd_name)names->records.count;
    names->records.items[names->records.count++] = record;
    return record->name;
}

smd_name smd_names_add(smd_names *names, const char *text)
{
    smd_name name = add(names, text, strlen(text));
    const char *bracket = strrchr(text, '[');
    size_t width = bracket ? strspn(bracket + 1, digits) : 0;
    if (!name || bracket == text || width == 0 || width > 9 || strcmp(bracket + 1 + width, "]") != 0)
        return name;
    smd_name array = add(names, text, (size_t)(bracket - text));
    if (!array)
        return SMD_NO_NAME;
    names->records.items[name]->array = array;
    names->records.items[name]->element = (uint32_t)strtoul(bracket + 1, NULL, 10);
    return name;
}

smd_name smd_names_find(const smd_names *names, const char *text)
{
    const smd_name_record *record = smd_table_find(&names->by_text, smd_hash(text, strlen(text)));
    return record ? record->name : SMD_NO_NAME;
}

smd_name smd_names_add_semantic(smd_names *names, const char *semantic)
{
    static const struct {
        const char *spelling;
        smd_name name;
    } synonyms[] = {
        {"A_POSITION0", SMD_A_POSITION},  {"SV_POSITION0", SMD_A_POSITION},
        {"A_NORMAL0", SMD_A_NORMAL},      {"A_TANGENT0", SMD_A_TANGENT},
        {"BITANGENT0", SMD_A_BINORMAL},   {"A_TEXCOORD0", SMD_A_UV},
        {"A_COLOR0", SMD_A_COLOR},        {"A_LIGHTMAPCOORD0", SMD_A_SECOND_UV},
        {"A_BONEWEIGHT0", SMD_A_WEIGHTS}, {"BLENDWEIGHTS0", SMD_A_WEIGHTS},
        {"A_BONEINDEX0", SMD_A_BONES},
    };
    size_t length = strlen(semantic);
    char text[256];
    snprintf(text, sizeof text, "%s%s", semantic, length && strchr(digits, semantic[length - 1]) ? "" : "0");
    for (char *c = text; *c; c++)
        if (*c >= 'a' && *c <= 'z')
            *c -= 'a' - 'A';
    for (size_t i = 0; i < SMD_COUNT(synonyms); i++)
        if (strcmp(text, synonyms[i].spelling) == 0)
            return synonyms[i].name;
    return smd_names_add(names, text);
}

bool smd_names_init(smd_names *names, smd_host *host)
{
#define NAME_TEXT(id, text) text,
    static const char *const known[] = {"", SMD_KNOWN_NAMES(NAME_TEXT)};
    names->host = host;
    for (size_t i = 0; i < SMD_COUNT(known); i++)
        smd_names_add(names, known[i]);
    return names->records.count == SMD_COUNT(known);
}

void smd_names_free(smd_names *names)
{
    smd_table_free_all(names->host, &names->by_text);
    smd_free(names->host, names->records.items);
}
