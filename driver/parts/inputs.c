/* ---- A job's inputs, one after the other ---- */

#define SEC1_INFINITY 0x00
#define SEC1_EVEN 0x02
#define SEC1_ODD 0x03
#define SEC1_UNCOMPRESSED 0x04

INLINE void require_buffer(job *j, const uint8_t *bytes, size_t size, size_t wanted) {
    require(j, (bytes != NULL) & (size == wanted), COXROWER_BAD_ARGUMENT);
}

INLINE uint32_t *last_operand(const job *j) { return j->next - j->words; }

INLINE uint32_t *new_operand(job *j) {
    uint32_t *const operand = j->next;
    j->next += j->words;
    return operand;
}

ASIDE void put_any_size(job *j, const uint8_t *bytes, size_t size, byte_order order,
                        unsigned count) {
    for (; count--; bytes += size) to_words(new_operand(j), j->words, bytes, size, order);
}

/* One or more inputs, from big-endian numbers of `size` bytes each, which they must have room for.
 * Most fill it to the byte. */
SHARED void put_numbers(job *j, const uint8_t *bytes, size_t size, unsigned count) {
    if (failed(j)) return;
    if (RARELY(size != 4 * (size_t)j->words)) {
        put_any_size(j, bytes, size, HIGH_FIRST, count);
        return;
    }
    do {
        uint32_t *word = new_operand(j);
        const uint8_t *at = bytes + size;
        do *word++ = big_endian_word(at -= 4);
        while (at != bytes);
        bytes += size;
    } while (--count);
}

INLINE void put_number(job *j, const uint8_t *bytes, size_t size) {
    put_numbers(j, bytes, size, 1);
}

INLINE int is_whole_operand(const job *j, const uint8_t *bytes, size_t size) {
    return USUALLY(size == 4 * (size_t)j->words) && USUALLY(is_aligned(bytes));
}

/* One input, from a little-endian number. */
SHARED void put_string(job *j, const uint8_t *bytes, size_t size) {
    uint32_t *word = j->next;
    if (failed(j)) return;
    if (!is_whole_operand(j, bytes, size)) {
        put_any_size(j, bytes, size, LOW_FIRST, 1);
        return;
    }
    j->next += j->words;
    for (bytes = as_aligned(bytes); word != j->next; bytes += 4) *word++ = word_at(bytes, 0);
}

static void put_small(job *j, uint8_t value) { put_number(j, &value, 1); }

INLINE size_t surplus_of(const job *j, size_t size) {
    return RARELY(size > 4 * (size_t)j->words) ? size - 4 * (size_t)j->words : 0;
}

/* Looks at every surplus byte, so that the time does not depend on the scalar. */
INLINE coxrower_error check_scalar(const job *j, const uint8_t *k, size_t size) {
    uint8_t bits = 0;
    if (RARELY(!k)) return COXROWER_BAD_ARGUMENT;
    for (size_t i = surplus_of(j, size); RARELY(i);) bits |= k[--i];
    return bits ? COXROWER_INVALID_INPUT : COXROWER_OK;
}

SHARED void put_scalar(job *j, const uint8_t *k, size_t size) {
    const size_t surplus = surplus_of(j, size);
    fail(j, check_scalar(j, k, size));
    if (!failed(j)) put_number(j, k + surplus, size - surplus);
}

INLINE int is_infinity(const uint8_t *point, size_t size) {
    return point && size == 1 && point[0] == SEC1_INFINITY;
}

INLINE int is_compressed(const uint8_t *point, size_t size) {
    return point && size && (point[0] == SEC1_EVEN || point[0] == SEC1_ODD);
}

INLINE coxrower_error check_point(const job *j, const uint8_t *point, size_t size) {
    if (RARELY(!point)) return COXROWER_BAD_ARGUMENT;
    if (RARELY(is_infinity(point, size))) return COXROWER_INVALID_POINT;
    if (RARELY(size != j->image->point_size || point[0] != SEC1_UNCOMPRESSED))
        return COXROWER_INVALID_INPUT;
    return COXROWER_OK;
}

ASIDE void put_zeros(job *j, unsigned count) {
    while (count--) put_small(j, 0);
}

SHARED void put_point(job *j, const uint8_t *point, size_t size) {
    fail(j, check_point(j, point, size));
    if (!failed(j)) put_numbers(j, point + 1, j->image->field_size, 2);
}

/* As x and y, or as x and the bit that stands for y. */
INLINE void put_public_key(job *j, const uint8_t *key, size_t size) {
    if (is_compressed(key, size)) {
        if (size != 1 + j->image->field_size) fail(j, COXROWER_INVALID_INPUT);
        put_number(j, key + 1, j->image->field_size);
        put_small(j, key[0] == SEC1_ODD);
    } else {
        put_point(j, key, size);
    }
}

/* ECDSA keeps the leftmost bits of a digest, as many as the order has. The two strings may be the
 * same. */
static void leftmost_bits(const job *j, const uint8_t *bytes, size_t size, uint8_t *number) {
    const size_t kept = j->image->order_size, used = size < kept ? size : kept;
    const unsigned shift = size < kept ? 0 : (unsigned)(8 * kept - j->image->order_bits);
    if (used == kept && !shift) {
        copy(number, bytes, kept);
        return;
    }
    for (size_t place = 0; place < kept; place++) {
        const unsigned pair = byte_of(bytes, used, place + 1) << 8 | byte_of(bytes, used, place);
        number[kept - 1 - place] = (uint8_t)(pair >> shift);
    }
}

ASIDE void put_shifted_digest(job *j, const uint8_t *digest, size_t size) {
    uint8_t shifted[MAX_OPERAND_SIZE];
    if (failed(j)) return;
    leftmost_bits(j, digest, size, shifted);
    put_number(j, shifted, j->image->order_size);
}

INLINE void put_digest(job *j, const uint8_t *digest, size_t size) {
    if (RARELY(j->image->order_bits % 8)) put_shifted_digest(j, digest, size);
    else put_number(j, digest, size < j->image->order_size ? size : j->image->order_size);
}
