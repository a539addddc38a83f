#define _GNU_SOURCE
#include "render/gl/driver.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CHECKS_LEAKS
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(CHECKS_LEAKS)

#include <dlfcn.h>
#include <epoxy/gl.h>

void driver_pin(void)
{
    /* The vendor's name is a constant inside the driver's library. */
    Dl_info library;
    if (dladdr(glGetString(GL_VENDOR), &library))
        (void)dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

#else

void driver_pin(void)
{
}

#endif
