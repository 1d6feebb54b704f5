/* The draw library's only calls to the operating system. */
#pragma once

#if defined(__SANITIZE_ADDRESS__)
#define SMD_CHECKS_LEAKS 1
#elif defined(__has_feature)
#define SMD_CHECKS_LEAKS __has_feature(address_sanitizer)
#else
#define SMD_CHECKS_LEAKS 0
#endif

typedef void smd_function(void);

/* The system's vkGetInstanceProcAddr, or NULL. Its library stays loaded, as drivers expect. */
smd_function *smd_os_load_vulkan(void);
/* Call it before an instance is destroyed. The leak checker takes the globals of an unloaded driver for
 * leaks, so in a build with AddressSanitizer this keeps every library loaded. Otherwise it does nothing. */
void smd_os_keep_drivers(void);
