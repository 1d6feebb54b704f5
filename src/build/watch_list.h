/* What a build depended on, and waiting for any of it to change. A build is taken to begin when the
 * list is created and when a wait ends. */
#pragma once

#include "base/memory.h"

typedef struct efc_watch_list efc_watch_list;

efc_watch_list *efc_watch_list_create(void);
void efc_watch_list_free(efc_watch_list *watch);

/* Copies the dependencies of the build that has just ended. False if there is nothing to watch. */
bool efc_watch_list_renew(efc_watch_list *watch, const efc_strings *dependencies, bool succeeded);
/* Returns at once if something has changed since that build began. */
void efc_watch_list_wait(efc_watch_list *watch);
