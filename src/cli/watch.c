#include "cli/watch.h"

#include "build/watch_list.h"
#include "cli/args.h"

#include <stdio.h>

int efc_watch(efc_watch_build *build, void *user)
{
    efc_watch_list *watch = efc_watch_list_create();
    for (;;) {
        efc_arena arena = {0};
        efc_strings dependencies = {0};
        int status = build(user, &arena, &dependencies);
        bool has_paths = efc_watch_list_renew(watch, &dependencies, status == EFC_EXIT_OK);
        efc_arena_free(&arena);
        if (status == EFC_EXIT_USAGE || !has_paths) {
            efc_watch_list_free(watch);
            return status;
        }
        fflush(stdout);
        fprintf(stderr, "effectc: %s; watching for changes\n", status == EFC_EXIT_OK ? "built" : "failed");
        efc_watch_list_wait(watch);
    }
}
