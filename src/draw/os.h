/* The draw library's only calls to the operating system. */
#pragma once

typedef void smd_function(void);

/* The system's vkGetInstanceProcAddr, or NULL. Its library stays loaded, as drivers expect. */
smd_function *smd_os_load_vulkan(void);
