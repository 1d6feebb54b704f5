/* Succeeds if the draw library starts. */
#include <shadermap/draw.h>

int main(void)
{
    smd_context *context =
        smd_context_create(&(smd_context_desc){.headless = true, .log = smd_log_to_stderr});
    int status = context ? 0 : 1;
    smd_context_destroy(context);
    return status;
}
