/* SPDX-License-Identifier: Apache-2.0 */
/* The driver, compiled for the core's address in this system. */
#include "memory_map.h"

#define COXROWER_ADDRESS COXROWER_BASE
#include "coxrower.c"
