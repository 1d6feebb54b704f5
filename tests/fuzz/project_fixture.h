/* Loads a small, sound project in which one file has been replaced by the fuzzer's input. */
#pragma once

#include "base/file.h"
#include "effect/catalog.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const fixture_files[][2] = {
    {"s.hlsl", "__USE_MESH_COLOR _Hidden"},
    {"base.effect",
     "{\"name\": \"Base\", \"passes\": [{\"vs\": \"s.hlsl\", \"ps\": \"s.hlsl\", \"compileFlags\": [\"Fog\", "
     "\"Skin\"],"
     " \"multiCompile\": [[\"Q=0\", \"Q=1\", \"Q=2\"]], \"shaderFeatures\": [[\"__\", \"A\", \"B\"], "
     "[\"__\", \"C\"]],"
     " \"skipVariants\": [\"A && C\"]}, {\"lightMode\": \"ShadowCaster\", \"vs\": \"s.hlsl\"}],"
     " \"shaderProperties\": [{\"key\": \"_C\", \"type\": \"Vector4\", \"keyword\": \"C\"}], \"textures\": "
     "[{\"key\": \"_T\"}],"
     " \"presets\": {\"P\": {\"keywords\": [\"A\"], \"shaderParams\": {\"_C\": 1}, \"textures\": {\"_T\": "
     "{\"wrap\": \"clamp\"}}}}}"},
    {"e.effect", "{\"extends\": \"base.effect\"}"},
    {"m.mat", "{\"effect\": \"e\", \"preset\": \"P\"}"},
    {"play.log", "e\t*\t*\n"},
    {EFC_PROJECT_FILE, "{\"variantLists\": \"play.log\"}"},
};

static char fixture_folder[4096];

static const char *fixture_path(const char *name)
{
    static char path[2 * sizeof fixture_folder];
    snprintf(path, sizeof path, "%s/%s", fixture_folder, name);
    return path;
}

static void remove_fixture(void)
{
    for (size_t i = 0; i < EFC_COUNT(fixture_files); i++)
        remove(fixture_path(fixture_files[i][0]));
    remove(fixture_folder);
}

static void make_fixture(void)
{
    snprintf(fixture_folder, sizeof fixture_folder, "%s/effectc-fuzz-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (!mkdtemp(fixture_folder))
        abort();
    atexit(remove_fixture);
    for (size_t i = 0; i < EFC_COUNT(fixture_files); i++)
        if (efc_file_replace(fixture_path(fixture_files[i][0]), efc_str_of(fixture_files[i][1])))
            abort();
}

static int load_fixture_with(const char *name, const uint8_t *data, size_t size)
{
    if (!*fixture_folder)
        make_fixture();
    if (efc_file_replace(fixture_path(name), (efc_str){(const char *)data, size}))
        abort();

    /* The inputs are given, so that a project file cannot send the search over the whole disk. */
    efc_request request = {.paths = {(const char *[]){fixture_folder}, 1, 1}, .project_file = fixture_folder};
    efc_diags diags = {0};
    efc_project project;
    bool loaded = efc_project_load(&project, &request, &diags);
    if (loaded) {
        efc_sources *sources = efc_sources_create(&project.include_folders);
        efc_catalog catalog;
        loaded = efc_catalog_load(&catalog, &project, sources, &diags);
        efc_catalog_free(&catalog);
        efc_sources_free(sources);
    }
    /* Every failure has a message, and every error fails. */
    if (loaded != (diags.error_count == 0))
        abort();
    efc_project_free(&project);
    efc_diags_free(&diags);
    return 0;
}
