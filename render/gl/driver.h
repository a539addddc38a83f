/* Mesa keeps a few blocks of memory for good, which look lost once its library is unloaded. */
#ifndef LOCKFIRE_RENDER_GL_DRIVER_H
#define LOCKFIRE_RENDER_GL_DRIVER_H

/* Keeps the current context's driver loaded until the program ends, so that a leak checker reports
 * only real leaks. It does nothing in a build without AddressSanitizer. */
void driver_pin(void);

#endif
