/* ---- Byte strings ---- */

/* Through a volatile pointer, so that the compiler keeps the stores. */
static void wipe(uint8_t *bytes, size_t size) {
    volatile uint8_t *byte = bytes;
    while (bytes && size--) *byte++ = 0;
}

/* Four times as quick, for the driver's own buffers. */
INLINE void wipe_words(uint32_t *words, size_t count) {
    volatile uint32_t *word = words;
    while (count--) *word++ = 0;
}

static size_t bytes_for(uint32_t bits) { return (size_t)((bits + 7) / 8); }

INLINE uint32_t word_at(const uint8_t *bytes, size_t index) {
    bytes += 4 * index;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

INLINE uint32_t big_endian_word(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

INLINE int is_aligned(const uint8_t *bytes) { return (uintptr_t)bytes % 4 == 0; }

/* The same pointer, if it is aligned. A compiler that can see that loads whole words. */
INLINE const uint8_t *as_aligned(const uint8_t *bytes) {
    return (const uint8_t *)((uintptr_t)bytes / 4 * 4);
}

typedef enum { HIGH_FIRST, LOW_FIRST } byte_order;

/* Where the byte of weight 256^place is. */
INLINE size_t position(size_t place, size_t size, byte_order order) {
    return order == LOW_FIRST ? place : size - 1 - place;
}

INLINE void store_word(uint8_t *at, uint32_t word, byte_order order) {
    at[position(0, 4, order)] = (uint8_t)word;
    at[position(1, 4, order)] = (uint8_t)(word >> 8);
    at[position(2, 4, order)] = (uint8_t)(word >> 16);
    at[position(3, 4, order)] = (uint8_t)(word >> 24);
}

/* The string's number, lowest word first. It has at most 4 * count bytes. */
ASIDE void to_words(uint32_t *words, uint32_t count, const uint8_t *bytes, size_t size,
                    byte_order order) {
    uint32_t *const end = words + count, *const whole = words + size / 4, rest = 0;
    if (order == HIGH_FIRST)
        for (const uint8_t *at = bytes + size; words != whole;) *words++ = big_endian_word(at -= 4);
    else
        for (const uint8_t *at = bytes; words != whole; at += 4) *words++ = word_at(at, 0);
    for (size_t place = size; place % 4;) rest = rest << 8 | bytes[position(--place, size, order)];
    for (; words != end; rest = 0) *words++ = rest;
}

INLINE void copy(uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t i = 0; i < size; i++) to[i] = from[i];
}

/* In a time that tells nothing of where. */
static int differ(const uint8_t *first, const uint8_t *second, size_t size) {
    uint32_t bits = 0;
    if (is_aligned(first) && is_aligned(second))
        for (; size >= 4; size -= 4, first += 4, second += 4)
            bits |= word_at(as_aligned(first), 0) ^ word_at(as_aligned(second), 0);
    while (size--) bits |= (uint32_t)(*first++ ^ *second++);
    return bits != 0;
}

INLINE int overlap(const uint8_t *first, size_t first_size, const uint8_t *second,
                   size_t second_size) {
    return (uintptr_t)first < (uintptr_t)second + second_size &&
           (uintptr_t)second < (uintptr_t)first + first_size;
}

/* A parameter, with the one that gives its size. */
#define PIECE(name) ((coxrower_piece){name, name##_size})

/* Of a big-endian number of any size. */
static unsigned byte_of(const uint8_t *number, size_t size, size_t place) {
    return place < size ? number[size - 1 - place] : 0u;
}
