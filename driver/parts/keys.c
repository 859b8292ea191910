/* ---- Keys on a Weierstrass curve: checking, deriving and drawing them ---- */

/* A draw is in range about every second time at worst, so all fail about once in 2^64. */
#define MAX_DRAWS 64

typedef struct {
    size_t size; /* 0 if the image does not tell the order */
    uint32_t words[MAX_OPERAND_WORDS];
} group_order;

/* From the answer of the IDENTIFY that opens the job. */
static void read_order(job *j, group_order *order) {
    order->size = proceed(j) && j->core->knows_orders ? j->image->order_size : 0;
    for (uint32_t i = 0, count = (uint32_t)(order->size + 3) / 4; i < count; i++)
        order->words[i] =
            read_word(j->core, COXROWER_REG_RESULTS + 4 * (COXROWER_IDENTIFY_ORDER + i));
}

/* Without an order, only the core can tell. Its time depends on the sizes alone. */
static int may_be_key(const group_order *order, const uint8_t *d, size_t size) {
    uint32_t any = 0, is_below = 0;
    size_t i = 0;
    if (!order->size) return 1;
    for (; 4 * i < order->size; i++) {
        const uint32_t own = word_of(d, size, HIGH_FIRST, i), limit = order->words[i];
        is_below = (uint32_t)(own < limit) | ((uint32_t)(own == limit) & is_below);
        any |= own;
    }
    for (i *= 4; i < size; i++) is_below &= d[size - 1 - i] == 0;
    return (any != 0) & (int)is_below;
}

/* As many bits as the order has. Turning down those not below it leaves no bias. */
static void draw_scalar(job *j, const group_order *order, uint8_t *scalar) {
    const size_t size = j->image->order_size;
    for (int draws = 0; draws < MAX_DRAWS && !j->error; draws++) {
        fail(j, draw(j->core, scalar, size));
        scalar[0] &= (uint8_t)(0xFF >> (8 * size - j->image->order_bits));
        if (may_be_key(order, scalar, size)) return;
    }
}

static void keygen_job(job *j, coxrower *core, uint8_t *public_key, size_t public_key_size) {
    key_job(j, core, COXROWER_ENTRY_KEYGEN, COXROWER_ENTRY_KEYGEN_BLINDED);
    expect_point(j, public_key, public_key_size);
}

static coxrower_error launch_keygen(job *j, const uint8_t *d, size_t d_size) {
    put_scalar(j, d, d_size);
    put_blinding(j);
    return launch(j, collect_point);
}

coxrower_error coxrower_start_keygen(coxrower *core, const uint8_t *d, size_t d_size,
                                     uint8_t *public_key, size_t public_key_size) {
    job j;
    keygen_job(&j, core, public_key, public_key_size);
    return launch_keygen(&j, d, d_size);
}

coxrower_error coxrower_keygen(coxrower *core, const uint8_t *d, size_t d_size,
                               uint8_t *public_key, size_t public_key_size) {
    return blocking(core, coxrower_start_keygen(core, d, d_size, public_key, public_key_size));
}

coxrower_error coxrower_start_draw_key(coxrower *core, uint8_t *d, size_t d_size,
                                       uint8_t *public_key, size_t public_key_size) {
    job j;
    group_order order;
    keygen_job(&j, core, public_key, public_key_size);
    j.drawn = d;
    j.drawn_size = d_size;
    if (!j.image->order_bits) fail(&j, COXROWER_UNSUPPORTED);
    require_buffer(&j, d, d_size, j.image->order_size);
    read_order(&j, &order);
    draw_scalar(&j, &order, d);
    return launch_keygen(&j, d, d_size);
}

coxrower_error coxrower_draw_key(coxrower *core, uint8_t *d, size_t d_size,
                                 uint8_t *public_key, size_t public_key_size) {
    for (int draws = 0; draws < MAX_DRAWS; draws++) {
        const coxrower_error error =
            blocking(core, coxrower_start_draw_key(core, d, d_size, public_key, public_key_size));
        if (error != COXROWER_INVALID_INPUT) return error;
    }
    return COXROWER_NO_RANDOMNESS;
}

coxrower_error coxrower_check_private_key(coxrower *core, const uint8_t *d, size_t d_size) {
    job j;
    group_order order;
    uint8_t unused[1 + MAX_OPERAND_SIZE];
    image_job(&j, core, COXROWER_ENTRY_IDENTIFY);
    if (!d) fail(&j, COXROWER_BAD_ARGUMENT);
    read_order(&j, &order);
    if (!j.error && !may_be_key(&order, d, d_size)) fail(&j, COXROWER_INVALID_INPUT);
    if (conclude(&j) || order.size) return j.error;
    return coxrower_keygen(core, d, d_size, unused, 1 + j.image->field_size);
}

coxrower_error coxrower_start_check_public_key(coxrower *core, const uint8_t *key, size_t key_size,
                                               uint8_t *result, size_t result_size) {
    job j;
    image_job(&j, core, is_compressed(key, key_size) ? COXROWER_ENTRY_CHECK_KEY_COMPRESSED
                                                     : COXROWER_ENTRY_CHECK_KEY);
    if (result || result_size) expect_point(&j, result, result_size);
    put_key(&j, key, key_size);
    return launch(&j, collect_point);
}

coxrower_error coxrower_check_public_key(coxrower *core, const uint8_t *key, size_t key_size,
                                         uint8_t *result, size_t result_size) {
    return blocking(core,
                    coxrower_start_check_public_key(core, key, key_size, result, result_size));
}

/* A point for an operation that takes no compressed one. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    uint8_t expanded[1 + 2 * MAX_OPERAND_SIZE];
} whole_point;

/* Decompressing is a job of its own, so this comes before the first input of `j`. */
static inline coxrower_error make_whole(job *j, whole_point *whole, const uint8_t *point,
                                        size_t size) {
    whole->bytes = point;
    whole->size = size;
    if (size != 1 + j->image->field_size || !is_compressed(point, size) || j->error)
        return COXROWER_OK;
    whole->bytes = whole->expanded;
    whole->size = j->image->point_size;
    return coxrower_check_public_key(j->core, point, size, whole->expanded, whole->size);
}
