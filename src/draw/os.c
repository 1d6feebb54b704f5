#include "draw/os.h"

#ifdef _WIN32
#include <windows.h>

smd_function *smd_os_load_vulkan(void)
{
    HMODULE library = LoadLibraryA("vulkan-1.dll");
    return library ? (smd_function *)GetProcAddress(library, "vkGetInstanceProcAddr") : NULL;
}
#else
#include <dlfcn.h>
#include <stddef.h>

#ifdef __APPLE__
#define VULKAN_LIBRARY "libvulkan.1.dylib"
#elif defined(__ANDROID__)
#define VULKAN_LIBRARY "libvulkan.so"
#else
#define VULKAN_LIBRARY "libvulkan.so.1"
#endif

smd_function *smd_os_load_vulkan(void)
{
    void *library = dlopen(VULKAN_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    return library ? (smd_function *)dlsym(library, "vkGetInstanceProcAddr") : NULL;
}
#endif

#if defined(__GLIBC__) && defined(_GNU_SOURCE) && SMD_CHECKS_LEAKS
#include <link.h>

void smd_os_keep_drivers(void)
{
    struct link_map *library = NULL;
    for (dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, &library); library; library = library->l_next)
        dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
#else
void smd_os_keep_drivers(void)
{
}
#endif
