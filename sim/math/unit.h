/* What an integer means, in the rules table and in the field table. */
#ifndef LOCKFIRE_SIM_MATH_UNIT_H
#define LOCKFIRE_SIM_MATH_UNIT_H

#include <stdint.h>

/* Durations count 1/3,000 s, which holds both a tick and a hundredth of a second exactly. */
#define SECOND 3000
#define TICK 50
#define SECONDS(count) ((count)*SECOND)
#define MILLISECONDS(count) ((count)*3)

typedef enum unit {
    UNIT_COUNT,        /* a whole number */
    UNIT_NUMBER,       /* Q16.16: a factor, or health */
    UNIT_METRES,       /* Q16.16 */
    UNIT_SPEED,        /* Q16.16 metres a second */
    UNIT_ACCELERATION, /* Q16.16 metres a second squared */
    UNIT_SECONDS,      /* 1/3,000 s */
    UNIT_DEGREES,      /* 1/65,536 turn */
    UNIT_TURN_RATE,    /* 1/65,536 turn a second, shown in degrees a second */
    UNIT_SWITCH,       /* 0 or 1 */
    UNIT_CHOICE        /* an index into a list of names that ends with NULL */
} unit;

#endif
