/* ---- What Ed25519 and Ed448 hash, by RFC 8032 ---- */

#define PREHASH_SIZE 64
#define MAX_CONTEXT_SIZE 255

/* Of a secret, a public key and each half of a signature. A hash is twice as long. */
INLINE size_t eddsa_size(const job *j) { return j->image->field_bits / 8 + 1; }

INLINE void require_hash(job *j, const coxrower_hash *hash) {
    require(j, hash && hash->function && hash->size == 2 * eddsa_size(j), COXROWER_BAD_ARGUMENT);
    require(j, eddsa_size(j) <= COXROWER_MAX_EDDSA_SIZE, COXROWER_BAD_ARGUMENT);
}

/* An empty one needs no bytes. */
INLINE void require_piece(job *j, coxrower_piece piece) {
    require(j, piece.bytes || !piece.size, COXROWER_BAD_ARGUMENT);
}

static void hash_secret(job *j, const coxrower_hash *hash, const uint8_t *secret, uint8_t *digest) {
    const coxrower_piece piece = {secret, eddsa_size(j)};
    hash_pieces(j, hash, &piece, 1, digest, 2 * piece.size);
}

static coxrower_eddsa_options checked_options(job *j, const coxrower_eddsa_options *options) {
    const coxrower_eddsa_options own = options ? *options : (coxrower_eddsa_options){0};
    require(j, own.context_size <= MAX_CONTEXT_SIZE, COXROWER_BAD_ARGUMENT);
    require_piece(j, (coxrower_piece){own.context, own.context_size});
    return own;
}

INLINE int is_ed448(const job *j) { return j->image->field_bits == 448; }

/* The RFC's dom2 or dom4. Plain Ed25519 has none. */
ASIDE void write_domain(const job *j, coxrower_eddsa_text *text,
                        const coxrower_eddsa_options *options) {
    static const char ed25519[] = "SigEd25519 no Ed25519 collisions", ed448[] = "SigEd448";
    const size_t size = (is_ed448(j) ? sizeof ed448 : sizeof ed25519) - 1;
    copy(text->domain, (const uint8_t *)(is_ed448(j) ? ed448 : ed25519), size);
    text->domain[size] = options->prehash != 0;
    text->domain[size + 1] = (uint8_t)options->context_size;
    copy(text->domain + size + 2, options->context, options->context_size);
    text->domain_size = size + 2 + options->context_size;
}

INLINE void take_text(job *j, coxrower_eddsa_text *text, const coxrower_hash *hash,
                      const coxrower_eddsa_options *options, coxrower_piece message) {
    if (failed(j)) return;
    text->domain_size = 0;
    if (RARELY(is_ed448(j) || options->prehash || options->context_size))
        write_domain(j, text, options);
    text->hash = hash;
    text->message = message;
    if (USUALLY(!options->prehash)) return;
    hash_pieces(j, hash, &message, message.size != 0, text->copy, PREHASH_SIZE);
    text->message = (coxrower_piece){text->copy, PREHASH_SIZE};
}

/* Of the domain, one string or two, and the message. */
static void hash_text(job *j, const coxrower_eddsa_text *text, const uint8_t *first,
                      const uint8_t *second, uint8_t *digest) {
    const size_t size = eddsa_size(j);
    coxrower_piece pieces[4], *next = pieces;
    if (failed(j)) return;
    if (RARELY(text->domain_size)) *next++ = (coxrower_piece){text->domain, text->domain_size};
    *next++ = (coxrower_piece){first, size};
    if (second) *next++ = (coxrower_piece){second, size};
    if (text->message.size) *next++ = text->message;
    hash_pieces(j, text->hash, pieces, (size_t)(next - pieces), digest, 2 * size);
}

/* A hash takes two operands. */
INLINE void put_hash(job *j, const uint8_t *digest, void (*put)(job *, const uint8_t *, size_t)) {
    const size_t size = 2 * eddsa_size(j), room = 4 * (size_t)j->words;
    const size_t low = size < room ? size : room;
    put(j, digest, low);
    put(j, digest + low, size - low);
}
