#include "frontend/glslang.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include <cstdlib>
#include <cstring>
#include <exception>
#include <stdexcept>

#define QUOTED(number) #number
#define TEXT_OF(number) QUOTED(number)

namespace
{

std::vector<uint32_t> compile(const hl_glslang_job &job)
{
    static const EShLanguage stages[SMAP_STAGE_COUNT] = {EShLangVertex, EShLangFragment, EShLangCompute};
    static const bool is_ready = glslang::InitializeProcess();
    if (!is_ready)
        throw std::runtime_error("glslang cannot start");

    glslang::TShader shader(stages[job.stage]);
    shader.setStrings(&job.source, 1);
    shader.setEntryPoint("main");
    shader.setEnvInput(glslang::EShSourceHlsl, stages[job.stage], glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan,
                        job.has_waves ? glslang::EShTargetVulkan_1_1 : glslang::EShTargetVulkan_1_0);
    shader.setEnvTarget(glslang::EShTargetSpv,
                        job.has_waves ? glslang::EShTargetSpv_1_3 : glslang::EShTargetSpv_1_0);
    auto rules = EShMessages(EShMsgSpvRules | EShMsgVulkanRules | EShMsgReadHlsl | EShMsgSuppressWarnings |
                             EShMsgKeepUncalled | (job.has_lines ? EShMsgDebugInfo : EShMsgDefault));
    if (!shader.parse(GetDefaultResources(), 100, false, rules))
        throw std::runtime_error(shader.getInfoLog());
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules))
        throw std::runtime_error(program.getInfoLog());

    glslang::SpvOptions options;
    options.disableOptimizer = true;
    options.generateDebugInfo = job.has_lines;
    spv::SpvBuildLogger logger;
    std::vector<uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(stages[job.stage]), words, &logger, &options);
    /* It reports what it cannot translate only here, and carries on. */
    if (std::string messages = logger.getAllMessages(); !messages.empty())
        throw std::runtime_error(messages);
    return words;
}

} // namespace

const char *hl_glslang_version(void)
{
    return "glslang " TEXT_OF(GLSLANG_VERSION_MAJOR) "." TEXT_OF(GLSLANG_VERSION_MINOR) "." TEXT_OF(
        GLSLANG_VERSION_PATCH);
}

hl_glslang_result hl_glslang_compile(const hl_glslang_job *job)
{
    try {
        std::vector<uint32_t> words = compile(*job);
        void *copy = std::malloc(words.size() * sizeof(uint32_t));
        if (!copy)
            throw std::bad_alloc();
        std::memcpy(copy, words.data(), words.size() * sizeof(uint32_t));
        return {static_cast<uint32_t *>(copy), words.size(), nullptr};
    } catch (const std::exception &error) {
        return {nullptr, 0, strdup(error.what())};
    }
}
