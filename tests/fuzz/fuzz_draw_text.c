/* The text that the draw library parses: usage logs, and the names of uniforms and vertex attributes. */
#include "draw/names.h"
#include "draw/usage.h"

#include <stdlib.h>

static void check_name(smd_names *names, const char *text)
{
    smd_name name = smd_names_add(names, text), semantic = smd_names_add_semantic(names, text);
    const char *array = smd_names_text(names, names->records.items[name]->array);
    if (smd_names_find(names, text) != name || strcmp(smd_names_text(names, name), text) != 0 ||
        strncmp(array, text, strlen(array)) != 0 || !semantic)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    smd_host host = smd_host_of(&(smd_context_desc){0});
    smd_names names = {0};
    char *text = smd_alloc(&host, size + 1, 1), *rest = memcpy(text, data, size);
    smd_names_init(&names, &host);
    for (smd_usage line; smd_usage_next(&rest, &line);) {
        check_name(&names, line.effect);
        for (const char *keyword; (keyword = smd_usage_next_keyword(&line));)
            check_name(&names, keyword);
    }
    smd_names_free(&names);
    smd_free(&host, text);
    return 0;
}
