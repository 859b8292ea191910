/* ---- Numbers below the generator's order, lowest word first. No time depends on a value. ---- */

INLINE uint32_t add_with_carry(uint32_t word, uint32_t term, uint32_t *carry) {
    const uint32_t partial = word + term, sum = partial + *carry;
    *carry = (uint32_t)(partial < word) | (uint32_t)(sum < partial);
    return sum;
}

INLINE uint32_t subtract_with_borrow(uint32_t word, uint32_t term, uint32_t *borrow) {
    const uint32_t partial = word - term, rest = partial - *borrow;
    *borrow = (uint32_t)(word < term) | (uint32_t)(partial < *borrow);
    return rest;
}

/* Whether an operand is below q. `any` gets the OR of its words. */
INLINE int is_below_order(const job *j, const uint32_t *number, uint32_t *any) {
    const uint32_t *limit = j->details->order, *const end = number + j->words;
    uint32_t borrow = 0;
    *any = 0;
    do {
        *any |= *number;
        subtract_with_borrow(*number, *limit++, &borrow);
    } while (++number != end);
    return (int)borrow;
}

/* Whether an operand is from 1 to q-1. Without an order, only the core can tell. */
SHARED int may_be_key(const job *j, const uint32_t *number) {
    uint32_t any;
    if (RARELY(!j->details->order_words)) return 1;
    return is_below_order(j, number, &any) ? any != 0 : 0;
}

/* Adds the bits of the term that the mask has, and returns the carry. */
INLINE uint32_t add_words(uint32_t *sum, const uint32_t *term, uint32_t mask, uint32_t count) {
    const uint32_t *const end = term + count;
    uint32_t carry = 0;
    do {
        *sum = add_with_carry(*sum, *term & mask, &carry);
        sum++;
    } while (++term != end);
    return carry;
}

/* Returns the borrow. */
INLINE uint32_t subtract_words(uint32_t *rest, const uint32_t *term, uint32_t count) {
    const uint32_t *const end = term + count;
    uint32_t borrow = 0;
    do {
        *rest = subtract_with_borrow(*rest, *term, &borrow);
        rest++;
    } while (++term != end);
    return borrow;
}

INLINE void subtract_modulo(uint32_t *rest, const uint32_t *term, const coxrower_details *curve) {
    const uint32_t count = curve->order_words;
    add_words(rest, curve->order, mask_of(subtract_words(rest, term, count)), count);
}

/* For a number below twice the order, whose bit above the order's words is `carry`. */
static void reduce_once(uint32_t *number, uint32_t carry, const coxrower_details *curve) {
    const uint32_t borrow = subtract_words(number, curve->order, curve->order_words);
    add_words(number, curve->order, mask_of(borrow & ~carry), curve->order_words);
}

/* The two numbers may be the same. */
static void add_modulo(uint32_t *sum, const uint32_t *term, const coxrower_details *curve) {
    reduce_once(sum, add_words(sum, term, UINT32_MAX, curve->order_words), curve);
}

/* The factor is public, and not 0. */
static void multiply_modulo(uint32_t *product, uint32_t factor, const coxrower_details *curve) {
    uint32_t power[MAX_OPERAND_WORDS];
    for (; !(factor & 1); factor >>= 1) add_modulo(product, product, curve);
    for (uint32_t word = 0; word < curve->order_words; word++) power[word] = product[word];
    while (factor >>= 1) {
        add_modulo(power, power, curve);
        if (factor & 1) add_modulo(product, power, curve);
    }
    wipe_words(power, curve->order_words);
}
