#include "optimise/tools.h"

#include <spirv-tools/optimizer.hpp>
#include <sstream>

bool efc_tools_run(spv_target_env environment, const uint32_t *words, size_t count, const char *passes,
                   efc_tools_sink sink)
try {
    spvtools::Optimizer optimizer(environment);
    optimizer.SetMessageConsumer(
        [sink](spv_message_level_t level, const char *, const spv_position_t &, const char *text) {
            if (level <= SPV_MSG_ERROR)
                sink.error(sink.context, text);
        });
    std::istringstream flags(passes);
    for (std::string flag; flags >> flag;)
        if (!optimizer.RegisterPassFromFlag(flag))
            return false;

    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<uint32_t> result;
    if (!optimizer.Run(words, count, &result, options))
        return false;
    sink.module(sink.context, result.data(), result.size());
    return true;
} catch (const std::exception &error) {
    sink.error(sink.context, error.what());
    return false;
}
