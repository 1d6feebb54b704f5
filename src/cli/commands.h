/* The commands. Each is defined in the file named after it. */
#pragma once

#include "cli/args.h"

extern const efc_command efc_build_command;
extern const efc_command efc_variants_command;
extern const efc_command efc_preprocess_command;
extern const efc_command efc_inspect_command;
extern const efc_command efc_dump_command;
extern const efc_command efc_verify_command;
extern const efc_command efc_render_command;
extern const efc_command efc_diff_command;
extern const efc_command efc_report_command;
extern const efc_command efc_header_command;
extern const efc_command efc_embed_command;
extern const efc_command efc_export_command;
extern const efc_command efc_new_command;
extern const efc_command efc_cache_command;
extern const efc_command efc_manual_command;

/* In the order that help lists them. */
extern const efc_command *const efc_commands[];
extern const size_t efc_command_count;
