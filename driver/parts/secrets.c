/* ---- Secret inputs. A masked entry takes each key and nonce in two fresh shares. ---- */

/* A draw is in range about every second time at worst, so all fail about once in 2^64. */
#define MAX_DRAWS 64

INLINE void draw(job *j, void *bytes, size_t size) {
    const coxrower_platform *const platform = &j->core->platform;
    require(j, platform->random && platform->random(platform->context, bytes, size) == 0,
            COXROWER_NO_RANDOMNESS);
}

SHARED void put_random(job *j) {
    if (!failed(j)) draw(j, new_operand(j), 4 * j->words);
}

INLINE void put_blinding(job *j) {
    if (USUALLY(j->is.blinded)) put_random(j);
}

/* Cuts the last input to the order's bits. Drawing it again while it is not below the order leaves
 * no bias. */
ASIDE void make_uniform(job *j) {
    uint32_t *const share = last_operand(j), any;
    const uint32_t top = j->details->order_words - 1;
    for (uint32_t word = top + 1; word < j->words; word++) share[word] = 0;
    for (int draws = 1; !failed(j); draws++) {
        share[top] &= UINT32_MAX >> (31 - (j->image->order_bits - 1) % 32);
        if (is_below_order(j, share, &any)) return;
        if (draws == MAX_DRAWS) j->error = COXROWER_NO_RANDOMNESS;
        else draw(j, share, 4 * (top + 1));
    }
}

/* A full top word decides for all but one share in 2^31, too few for the time to tell anything. */
INLINE void put_uniform_share(job *j) {
    uint32_t limit;
    put_random(j);
    if (failed(j)) return;
    limit = j->details->order[j->words - 1];
    if (RARELY(!(limit >> 31)) || RARELY(j->next[-1] >= limit)) make_uniform(j);
}

/* The last input becomes two, whose sum it is modulo the order. */
SHARED void split_as_sum(job *j) {
    if (RARELY(!j->is.masked)) return;
    put_uniform_share(j);
    if (!failed(j)) subtract_modulo(j->next - 2 * j->words, last_operand(j), j->details);
}

/* The core would see only the remainder of a number that is out of range. */
INLINE void put_in_range(job *j, const uint8_t *scalar, size_t size) {
    put_scalar(j, scalar, size);
    require(j, failed(j) || may_be_key(j, last_operand(j)), COXROWER_INVALID_INPUT);
}

/* A key or a nonce on a Weierstrass curve. */
SHARED void put_secret_scalar(job *j, const uint8_t *scalar, size_t size) {
    put_in_range(j, scalar, size);
    split_as_sum(j);
}

/* A secret of RFC 7748 or RFC 8032, whose shares are joined by XOR. */
SHARED void put_secret_string(job *j, const uint8_t *string, size_t size) {
    uint32_t *share = j->next, *mask;
    if (RARELY(!j->is.masked)) {
        put_string(j, string, size);
        return;
    }
    mask = j->next += j->words;
    put_random(j);
    if (failed(j)) return;
    if (is_whole_operand(j, string, size)) {
        for (string = as_aligned(string); mask != j->next; string += 4)
            *share++ = word_at(string, 0) ^ *mask++;
    } else {
        to_words(share, j->words, string, size, LOW_FIRST);
        while (mask != j->next) *share++ ^= *mask++;
    }
}

/* Has as many bits as the order, and stays in `scalar` too. Returns whether it is out of range. */
INLINE int put_candidate(job *j, uint8_t *scalar) {
    if (failed(j)) return 0;
    draw(j, scalar, j->image->order_size);
    scalar[0] &= (uint8_t)(0xFF >> (0 - j->image->order_bits) % 8);
    put_number(j, scalar, j->image->order_size);
    return !failed(j) && RARELY(!may_be_key(j, last_operand(j)));
}

ASIDE void replace_candidate(job *j, uint8_t *scalar) {
    for (int draws = 1; draws < MAX_DRAWS; draws++) {
        j->next = last_operand(j);
        if (!put_candidate(j, scalar)) return;
    }
    j->error = COXROWER_NO_RANDOMNESS;
}

/* A uniform number from 1 to q-1. */
INLINE void put_drawn_scalar(job *j, uint8_t *scalar) {
    if (put_candidate(j, scalar)) replace_candidate(j, scalar);
}

ASIDE void put_whole_nonce(job *j) {
    uint8_t nonce[MAX_OPERAND_SIZE] = {0};
    put_drawn_scalar(j, nonce);
    wipe(nonce, j->image->order_size);
}

/* In shares, it is never formed here. The core turns down a sum of 0. */
INLINE void put_drawn_nonce(job *j) {
    if (RARELY(!j->is.masked)) {
        put_whole_nonce(j);
    } else {
        put_uniform_share(j);
        put_uniform_share(j);
    }
}

/* As put_in_range, for a number that is no input yet. */
static coxrower_error check_range(const job *j, const uint8_t *scalar, size_t size) {
    uint32_t number[MAX_OPERAND_WORDS];
    const size_t surplus = surplus_of(j, size);
    coxrower_error error = check_scalar(j, scalar, size);
    if (error) return error;
    to_words(number, j->words, scalar + surplus, size - surplus, HIGH_FIRST);
    if (!may_be_key(j, number)) error = COXROWER_INVALID_INPUT;
    wipe_words(number, j->words);
    return error;
}
