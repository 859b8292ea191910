/* SPDX-License-Identifier: Apache-2.0 */
/* The driver moves bytes. All arithmetic is the core's, and so is the last word on any range. */
#include "coxrower.h"

#include "coxrower_registers.h"

/* The widest result has four operands. */
#define MAX_OPERAND_WORDS (COXROWER_RESULT_WORDS / 4)
#define MAX_OPERAND_SIZE (4 * MAX_OPERAND_WORDS)

#include "parts/bytes.c"
#include "parts/bus.c"
#include "parts/job.c"
#include "parts/inputs.c"
#include "parts/outputs.c"
#include "parts/image_file.c"
#include "parts/core.c"
#include "parts/errors.c"
#include "parts/keys.c"
#include "parts/points.c"
#include "parts/agreement.c"
#include "parts/rfc6979.c"
#include "parts/ecdsa.c"
#include "parts/der.c"
#include "parts/eddsa.c"
#include "parts/pairing.c"
#include "parts/formula.c"
