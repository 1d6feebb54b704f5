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
