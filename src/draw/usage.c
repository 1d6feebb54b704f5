#include "draw/usage.h"

#include <stdlib.h>
#include <string.h>

/* Ends the text at the next of `separators`, and returns what follows it. */
static char *cut(char *text, const char *separators)
{
    text += strcspn(text, separators);
    if (*text)
        *text++ = '\0';
    return text;
}

bool smd_usage_next(char **text, smd_usage *line)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    while (**text) {
        char *effect = *text;
        if (strncmp(effect, byte_order_mark, strlen(byte_order_mark)) == 0)
            effect += strlen(byte_order_mark);
        *text = cut(effect, "\r\n");
        char *pass = cut(effect, "\t"), *keywords = cut(pass, "\t");
        size_t digits = strspn(pass, "0123456789");
        if (*effect && digits >= 1 && digits <= 9 && !pass[digits]) {
            *line = (smd_usage){effect, (uint32_t)strtoul(pass, NULL, 10), keywords};
            return true;
        }
    }
    return false;
}

const char *smd_usage_next_keyword(smd_usage *line)
{
    char *keyword = line->keywords + strspn(line->keywords, ", \t");
    line->keywords = cut(keyword, ", \t");
    return *keyword ? keyword : NULL;
}
