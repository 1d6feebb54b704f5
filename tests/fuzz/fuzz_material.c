#include "project_fixture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return load_fixture_with("m.mat", data, size);
}
