#include "frontend/glslang.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#ifdef EFC_LEAN_GLSLANG
#include <glslang/HLSL/hlslParseables.h>
#endif

#include <cstdlib>
#include <cstring>
#include <exception>
#include <stdexcept>

#define QUOTED(number) #number
#define TEXT_OF(number) QUOTED(number)

namespace
{

thread_local const char *prototypes;

#ifdef EFC_LEAN_GLSLANG
/* glslang starts by parsing every overload of every intrinsic, which costs as much as ten programs. This
 * gives it only those that each program calls. The SPIR-V is the same without it. */
struct lean_built_ins : glslang::TBuiltInParseablesHlsl {
    using version = const glslang::SpvVersion &;

    void initialize(int, EProfile, version) override
    {
    }
    void identifyBuiltIns(int, EProfile, version, EShLanguage, glslang::TSymbolTable &) override
    {
    }

    void initialize(const TBuiltInResource &, int, EProfile, version, EShLanguage) override
    {
        commonBuiltins = prototypes;
    }

    void identifyBuiltIns(int number, EProfile profile, version spirv, EShLanguage stage,
                          glslang::TSymbolTable &table, const TBuiltInResource &) override
    {
        TBuiltInParseablesHlsl::identifyBuiltIns(number, profile, spirv, stage, table);
    }
};

static_assert(sizeof(lean_built_ins) == sizeof(glslang::TBuiltInParseablesHlsl),
              "it is built in the other's memory");
#endif

std::vector<uint32_t> compile(const hl_glslang_job &job)
{
    static const EShLanguage stages[SMAP_STAGE_COUNT] = {EShLangVertex, EShLangFragment, EShLangCompute};
    static const bool is_ready = glslang::InitializeProcess();
    if (!is_ready)
        throw std::runtime_error("glslang cannot start");

    prototypes = job.prototypes;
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

#ifdef EFC_LEAN_GLSLANG
/* Where glslang is static and has that header, the linker's --wrap sends two of its calls here. */
void construct_built_ins(void *memory) __asm__("__wrap__ZN7glslang22TBuiltInParseablesHlslC1Ev");

void construct_built_ins(void *memory)
{
    ::new (memory) lean_built_ins;
}

/* glslang spends a tenth of its time following `precise` through the program. It is never given that word:
 * the repair step marks the operations. */
void follow_precise(const void *) __asm__("__wrap__ZN7glslang22PropagateNoContractionERKNS_13TIntermediateE");

void follow_precise(const void *)
{
}
#endif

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
