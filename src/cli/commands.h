/* The commands. Each is defined in the file named after it. */
#pragma once

#include "cli/args.h"

#define EFC_COMMAND extern const efc_command __attribute__((weak))
EFC_COMMAND efc_build_command, efc_variants_command, efc_preprocess_command, efc_inspect_command,
    efc_dump_command, efc_verify_command, efc_render_command, efc_diff_command, efc_report_command,
    efc_header_command, efc_embed_command, efc_export_command, efc_new_command, efc_cache_command,
    efc_manual_command;

/* In the order that help lists them. */
extern const efc_command *const efc_commands[];
extern const size_t efc_command_count;
