#include "hlsl/builtin.h"

#include <strings.h>

efc_str efc_builtin_find(const char *name)
{
    for (size_t i = 0; i < efc_builtin_count; i++)
        if (strcasecmp(efc_builtins[i].name, name) == 0)
            return efc_builtins[i].text;
    return (efc_str){0};
}
