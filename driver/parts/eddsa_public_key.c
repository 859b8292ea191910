/* ---- The public key that a masked run of EdDSA's signing gives ----
 *
 * It would be the same for each signature with one secret, so the core never forms it. Each
 * coordinate comes as a difference modulo p. The key is public, so the time may depend on it. */

enum { MASKED_RUN_R, MASKED_Y, MASK_OF_Y, MASKED_X, MASK_OF_X, FIELD_PRIME };

/* Whether the output at this offset is below the next one, so that p is added to the difference. */
INLINE uint32_t is_below_next(const coxrower *core, uint32_t offset, uint32_t operand_size) {
    uint32_t top = offset + operand_size, own, next;
    do {
        top -= 4;
        own = read_word(core, top);
        next = read_word(core, top + operand_size);
    } while (RARELY(own == next) && top != offset);
    return own < next;
}

/* The encoding is y, with the lowest bit of x as its last. `key` has room for whole words. */
INLINE void join_public_key(const job *j, uint8_t *key) {
    const coxrower *const core = j->core;
    const uint32_t each = 4 * j->words, size = (uint32_t)eddsa_size(j);
    const uint32_t x = result_offset(j, MASKED_X), y = result_offset(j, MASKED_Y);
    const uint32_t x_is_odd =
        read_word(core, x) ^ read_word(core, x + each) ^ is_below_next(core, x, each);
    const uint32_t wraps = 0 - is_below_next(core, y, each);
    uint32_t carry = 0, borrow = 0;
    for (uint32_t at = 0; at < size; at += 4) {
        const uint32_t p = read_word(core, y + at + (FIELD_PRIME - MASKED_Y) * each) & wraps;
        const uint32_t sum = add_with_carry(read_word(core, y + at), p, &carry);
        const uint32_t mask = read_word(core, y + at + each);
        store_word(key + at, subtract_with_borrow(sum, mask, &borrow), LOW_FIRST);
    }
    key[size - 1] |= (uint8_t)(x_is_odd << 7);
}

/* The two strings that the challenge hashes before the message. */
ASIDE void take_r_and_public_key(job *j, int was_masked, uint8_t *r, uint8_t *key) {
    if (failed(j)) return;
    if (RARELY(!was_masked)) take_string(j, 0, key, eddsa_size(j));
    else join_public_key(j, key);
    take_string(j, was_masked ? MASKED_RUN_R : 1, r, eddsa_size(j));
}
