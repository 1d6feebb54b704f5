#include "base/file.h"
#include "base/path.h"
#include "cli/commands.h"
#include "effect/project.h"

#include <stdio.h>

static const struct {
    const char *name, *text;
} starter_files[] = {
    {EFC_PROJECT_FILE,
     "{\n"
     "  \"inputs\": [\"effects\", \"materials\"],\n"
     "  \"output\": \"build/shaders.shadermap\",\n"
     "  \"targets\": [\"spirv\", \"glsl\", \"essl\", \"msl\"],\n"
     "  \"skipVariants\": [\"_CLIPPING && _PREMULTIPLY_ALPHA\"],\n"
     "  \"budgets\": { \"variants\": 1000, \"archiveBytes\": \"1 MiB\" },\n"
     "  \"profiles\": {\n"
     "    \"desktop\": { \"targets\": [\"spirv\", \"glsl\"] },\n"
     "    \"mobile\": { \"targets\": [\"essl\", \"msl\"], \"axes\": { \"__USE_RECEIVE_SHADOW\": false } }\n"
     "  }\n"
     "}\n"},
    {"effects/Stripes.effect",
     "{\n"
     "  \"extends\": \"<Lit.effect>\",\n"
     "  \"surface\": \"./stripes.hlsl\",\n"
     "  \"shaderProperties\": [{ \"key\": \"_Stripes\", \"type\": \"Float\", \"default\": 8 }],\n"
     "  \"shaderFeatures\": [[\"__\", \"DIAGONAL\"]],\n"
     "  \"vertexFactories\": [\"Static\"]\n"
     "}\n"},
    {"effects/stripes.hlsl", "// The Lit template lights whatever Surface returns.\n"
                             "#include <lit/standard.hlsl>\n"
                             "\n"
                             "cbuffer Stripes\n"
                             "{\n"
                             "    float _Stripes;\n"
                             "}\n"
                             "\n"
                             "LitSurface Surface(SurfaceInput In)\n"
                             "{\n"
                             "#ifdef DIAGONAL\n"
                             "    float across = In.uv.x + In.uv.y;\n"
                             "#else\n"
                             "    float across = In.uv.y;\n"
                             "#endif\n"
                             "    LitSurface surface = StandardSurface(In);\n"
                             "    surface.color *= frac(across * _Stripes) < 0.5 ? 0.25 : 1.0;\n"
                             "    return surface;\n"
                             "}\n"},
    {"materials/Candy.mat", "{\n"
                            "  \"effect\": \"Stripes\",\n"
                            "  \"shaderParams\": { \"_Color\": [0.9, 0.2, 0.1, 1], \"_Smoothness\": 0.7 },\n"
                            "  \"keywords\": [\"DIAGONAL\"]\n"
                            "}\n"},
    {"materials/Mint.mat", "{\n"
                           "  \"effect\": \"Stripes\",\n"
                           "  \"preset\": \"Transparent\",\n"
                           "  \"shaderParams\": { \"_Color\": [0.2, 0.8, 0.5, 0.6], \"_Stripes\": 12 }\n"
                           "}\n"},
};

static int run(efc_args *args)
{
    const char *folder = args->operands.count ? args->operands.items[0] : ".",
               *paths[EFC_COUNT(starter_files)];
    for (size_t i = 0; i < EFC_COUNT(starter_files); i++) {
        paths[i] = efc_path_join(&args->arena, folder, starter_files[i].name);
        if (efc_file_stat(paths[i]).kind != EFC_FILE_MISSING) {
            efc_fail(&args->diags, paths[i], "this file exists already, so nothing was written");
            return EFC_EXIT_FAILED;
        }
    }
    for (size_t i = 0; i < EFC_COUNT(starter_files); i++) {
        int error = efc_file_replace(paths[i], efc_str_of(starter_files[i].text));
        if (error) {
            efc_fail(&args->diags, paths[i], "cannot write it: %s", strerror(error));
            while (i-- > 0)
                efc_file_remove(paths[i]);
            return EFC_EXIT_FAILED;
        }
    }
    for (size_t i = 0; i < EFC_COUNT(starter_files); i++)
        printf("created %s\n", paths[i]);
    printf("\nIn that folder, run:\n"
           "    effectc build\n"
           "    effectc render build/shaders.shadermap --material Candy --srgb -o candy.png\n");
    return EFC_EXIT_OK;
}

const efc_command efc_new_command = {
    .name = "new",
    .usage = "[DIR]",
    .summary = "Make a small working project.",
    .details = "DIR defaults to the current folder. No file is overwritten.",
    .most_operands = 1,
    .run = run,
};
