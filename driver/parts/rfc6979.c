/* ---- ECDSA's nonces by RFC 6979 ---- */

#define MAX_DIGEST_SIZE 64
#define MAX_BLOCK_SIZE 144

#define DIGEST_WORDS (MAX_DIGEST_SIZE / 4)
#define BLOCK_WORDS (MAX_BLOCK_SIZE / 4)
#define INNER_PAD UINT32_C(0x36363636)
#define OUTER_PAD UINT32_C(0x5C5C5C5C)

/* The state of its HMAC_DRBG. These are strings, which a small CPU handles sooner as words. */
typedef struct {
    const coxrower_hash *hash;
    uint32_t key[DIGEST_WORDS], value[DIGEST_WORDS], inner_digest[DIGEST_WORDS];
    uint32_t inner_block[BLOCK_WORDS], outer_block[BLOCK_WORDS]; /* the key with each pad */
} nonce_source;

static int suits_hmac(const coxrower_hash *hash, size_t digest_size) {
    return hash->function && hash->size == digest_size && digest_size > 0 &&
           digest_size <= MAX_DIGEST_SIZE && digest_size <= hash->block_size &&
           hash->block_size <= MAX_BLOCK_SIZE;
}

static void hash_pieces(job *j, const coxrower_hash *hash, const coxrower_piece *pieces,
                        size_t count, uint8_t *digest, size_t size) {
    if (!failed(j) && hash->function(hash->context, pieces, count, digest, size) != 0)
        fail(j, COXROWER_HASH_FAILED);
}

/* The HMAC of the value and these bytes, under the key. The result may replace either. */
static void hmac(job *j, nonce_source *source, const uint8_t *more, size_t more_size,
                 uint32_t *result) {
    const size_t size = source->hash->size, block = source->hash->block_size;
    uint8_t *const inner = (uint8_t *)source->inner_digest;
    const coxrower_piece first[] = {{(uint8_t *)source->inner_block, block},
                                    {(uint8_t *)source->value, size},
                                    {more, more_size}};
    const coxrower_piece second[] = {{(uint8_t *)source->outer_block, block}, {inner, size}};
    hash_pieces(j, source->hash, first, more_size ? 3 : 2, inner, size);
    hash_pieces(j, source->hash, second, 2, (uint8_t *)result, size);
}

static void begin_source(nonce_source *source, const coxrower_hash *hash) {
    source->hash = hash;
    for (size_t i = 0; 4 * i < hash->size; i++) source->key[i] = 0, source->value[i] = 0x01010101;
    for (size_t i = 0; 4 * i < hash->block_size; i++)
        source->inner_block[i] = INNER_PAD, source->outer_block[i] = OUTER_PAD;
}

static void stir(job *j, nonce_source *source, const uint8_t *seed, size_t seed_size) {
    hmac(j, source, seed, seed_size, source->key);
    for (size_t i = 0; 4 * i < source->hash->size; i++) {
        source->inner_block[i] = source->key[i] ^ INNER_PAD;
        source->outer_block[i] = source->key[i] ^ OUTER_PAD;
    }
    hmac(j, source, NULL, 0, source->value);
}

static void wipe_source(nonce_source *source) {
    uint32_t *const strings[] = {source->key, source->value, source->inner_digest,
                                 source->inner_block, source->outer_block};
    for (size_t i = 0; i < sizeof strings / sizeof *strings; i++)
        wipe_words(strings[i], (source->hash->size + 3) / 4);
}

/* The RFC's bits2octets. */
static void reduce_digest(const job *j, const uint8_t *digest, size_t digest_size, uint8_t *rest) {
    const size_t size = j->image->order_size;
    uint32_t number[MAX_OPERAND_WORDS];
    leftmost_bits(j, digest, digest_size, rest);
    to_words(number, j->words, rest, size, HIGH_FIRST);
    reduce_once(number, 0, j->details);
    for (size_t place = 0; place < size; place++)
        rest[size - 1 - place] = (uint8_t)(number[place / 4] >> place % 4 * 8);
}

static void seed_nonces(job *j, nonce_source *source, const uint8_t *d, const uint8_t *digest) {
    const size_t size = j->image->order_size;
    uint8_t seed[1 + 2 * MAX_OPERAND_SIZE];
    copy(seed + 1, d, size);
    reduce_digest(j, digest, source->hash->size, seed + 1 + size);
    for (seed[0] = 0; seed[0] < 2; seed[0]++) stir(j, source, seed, 1 + 2 * size);
    wipe(seed, 1 + size);
}

/* The first nonce that is in range, after `skipped` of them. The key has the order's size. */
static void derive_nonce(job *j, const coxrower_hash *hash, const uint8_t *d, const uint8_t *digest,
                         int skipped, uint8_t *k) {
    const size_t size = j->image->order_size;
    const uint8_t zero = 0;
    nonce_source source;
    begin_source(&source, hash);
    seed_nonces(j, &source, d, digest);
    for (int misses = 0; !failed(j); stir(j, &source, &zero, 1)) {
        for (size_t done = 0; done < size; done += hash->size) {
            const size_t left = size - done;
            hmac(j, &source, NULL, 0, source.value);
            copy(k + done, (uint8_t *)source.value, left < hash->size ? left : hash->size);
        }
        if (j->image->order_bits % 8) leftmost_bits(j, k, size, k);
        if (!check_range(j, k, size) && !skipped--) break;
        if (++misses == MAX_DRAWS * MAX_DRAWS) fail(j, COXROWER_HASH_FAILED);
    }
    wipe_source(&source);
}
