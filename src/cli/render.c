#include "render/render.h"

#include "cli/commands.h"
#include "cli/output.h"

#include <ctype.h>
#include <stdlib.h>

enum { PICTURE_SIZE = 512, CELL_SIZE = 144 };

/* Numbers with commas between them, in the arena. False if the text is anything else. */
static bool parse_numbers(efc_arena *arena, const char *text, double **numbers, uint32_t *count)
{
    *numbers = EFC_NEW(arena, double, strlen(text) / 2 + 1);
    for (*count = 0;; text++) {
        text += strspn(text, " ");
        char *end = (char *)text;
        bool is_true = efc_starts_with(text, "true");
        double number = is_true;
        if (is_true || efc_starts_with(text, "false"))
            end += strlen(is_true ? "true" : "false");
        else
            number = strtod(text, &end);
        if (end == text)
            return false;
        (*numbers)[(*count)++] = number;
        text = end + strspn(end, " ");
        if (*text != ',')
            return *text == '\0';
    }
}

/* Splits NAME=VALUE. NULL if either is empty. */
static const char *split(efc_arena *arena, const char *setting, const char **value)
{
    *value = strchr(setting, '=');
    if (!*value || *value == setting || !*++*value)
        return NULL;
    return efc_arena_copy(arena, setting, (size_t)(*value - 1 - setting));
}

static bool parse_values(efc_args *args, efc_render_options *options)
{
    efc_strings sets = efc_args_values(args, "--set"), textures = efc_args_values(args, "--texture");
    for (size_t i = 0; i < sets.count; i++) {
        const char *text;
        efc_render_numbers set = {.name = split(&args->arena, sets.items[i], &text)};
        if (!set.name || !parse_numbers(&args->arena, text, &set.numbers, &set.count))
            return !efc_usage_error(args, "--set takes NAME=NUMBER,NUMBER,..., not '%s'", sets.items[i]);
        EFC_ARENA_PUSH(&args->arena, options->numbers, set);
    }
    for (size_t i = 0; i < textures.count; i++) {
        const char *path, *name = split(&args->arena, textures.items[i], &path);
        if (!name)
            return !efc_usage_error(args, "--texture takes NAME=FILE.png, not '%s'", textures.items[i]);
        EFC_ARENA_PUSH(&args->arena, options->textures, (efc_render_texture){name, path});
    }
    return true;
}

static bool parse_side(const char **text, char end, uint32_t *side)
{
    char *after;
    unsigned long value = strtoul(*text, &after, 10);
    bool ok = isdigit((unsigned char)**text) && tolower((unsigned char)*after) == end && value >= 1 &&
              value <= EFC_IMAGE_LIMIT;
    *side = (uint32_t)value;
    *text = after + 1;
    return ok;
}

static bool parse_picture(efc_args *args, efc_render_options *options)
{
    const char *size = efc_args_value(args, "--size"), *rest = size, *clear = efc_args_value(args, "--clear");
    options->width = options->height = options->sheet ? CELL_SIZE : PICTURE_SIZE;
    if (size && !(parse_side(&rest, 'x', &options->width) && parse_side(&rest, '\0', &options->height)))
        return !efc_usage_error(args, "--size takes WxH, each from 1 to %d, not '%s'", EFC_IMAGE_LIMIT, size);
    double *numbers = NULL;
    uint32_t count = 0;
    if (clear && !(parse_numbers(&args->arena, clear, &numbers, &count) && (count == 3 || count == 4)))
        return !efc_usage_error(args, "--clear takes R,G,B or R,G,B,A, not '%s'", clear);
    for (uint32_t i = 0; clear && i < 4; i++)
        options->clear[i] = i < count ? (float)numbers[i] : 1;
    return true;
}

static bool parse_options(efc_args *args, efc_render_options *options)
{
    static const char *const meshes[] = {"sphere", "cube", "quad", "none"};
    const char *backends[SMD_BACKEND_COUNT];
    for (smd_backend backend = 0; backend < SMD_BACKEND_COUNT; backend++)
        backends[backend] = smd_backend_name(backend);
    *options = (efc_render_options){
        .backend = SMD_BACKEND_COUNT,
        .srgb = efc_args_has(args, "--srgb"),
        .debug = efc_args_has(args, "--debug"),
        .sheet = efc_args_has(args, "--sheet"),
        .keywords = efc_args_list(args, "--keywords"),
        .effect = efc_args_value(args, "--effect"),
        .material = efc_args_value(args, "--material"),
        .light_modes = efc_args_list(args, "--light-modes"),
    };
    if (efc_args_has(args, "--effect") == (options->material != NULL))
        return !efc_usage_error(args, "give either --effect or --material");
    if (!efc_args_has(args, "-o"))
        return !efc_usage_error(args, "-o is required");
    if (!efc_args_choice(args, "--backend", backends, SMD_BACKEND_COUNT, &options->backend) ||
        !efc_args_choice(args, "--mesh", meshes, EFC_COUNT(meshes), &options->mesh) ||
        !efc_args_targets(args, &options->target_mask))
        return false;
    if (options->target_mask && !(options->target_mask & efc_backend_targets(options->backend)))
        return !efc_usage_error(args, "%s draws --target %s",
                                options->backend == SMD_BACKEND_COUNT ? "no back end"
                                                                      : "another back end than that",
                                efc_args_value(args, "--target"));
    return parse_picture(args, options) && parse_values(args, options);
}

static int run(efc_args *args)
{
    efc_render_options options;
    if (!parse_options(args, &options))
        return EFC_EXIT_USAGE;
    efc_archive archive;
    efc_image image;
    efc_buf png = {0};
    bool drawn = efc_archive_open(&archive, args->operands.items[0], &args->diags) &&
                 efc_render(&args->arena, &archive, &options, &image) &&
                 efc_image_encode(image, &png, &args->diags);
    archive.failed |= !drawn;
    return efc_output_finish(args, &archive, &png);
}

static const efc_option options[] = {
    {"-o", "FILE.png", "the picture to write"},
    {"--effect", "NAME", "draw an effect with its defaults"},
    {"--material", "NAME", "draw a material of the archive"},
    {"--backend", "vulkan|gl|gles", "default: the first that the archive has code for"},
    {"--target", "T", "draw only with this code, such as essl100"},
    {"--keywords", "A,B", "the object's keywords"},
    {"--mesh", "sphere|cube|quad|none", "none is three vertices with no input (default sphere)"},
    {"--size", "WxH", "default 512x512, or 144x144 for each cell of a sheet"},
    {"--set", "NAME=V,V,...", "set a uniform, or a vertex input that the mesh lacks; matrices row by row"},
    {"--texture", "NAME=FILE.png", "set a texture; point and clamp unless the effect says otherwise"},
    {"--light-modes", "A,B", "the light modes to draw, in order (default: the effect's first)"},
    {"--clear", "R,G,B,A", "the background (default 0,0,0,0)"},
    {"--srgb", NULL, "draw into an sRGB target, for effects that give linear colour"},
    {"--sheet", NULL, "draw a labelled sheet of the variants that have --keywords"},
    {"--debug", NULL, "report what Vulkan's validation layer or GL's debug output says"},
    {0},
};

const efc_command efc_render_command = {
    .name = "render",
    .usage = "MAP (--effect NAME | --material NAME) -o FILE.png [OPTION...]",
    .summary = "Draw an effect or a material into a PNG file, with no display.",
    .details =
        "The camera is at (0, 0, 3) and looks at a mesh that spans -1 to 1. A white light shines from\n"
        "the upper left, and the ambient light is 0.2. --set overrides any of their uniforms.",
    .options = {options},
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
