/* ---- Ed25519 ---- */

#ifdef HAVE_ED25519
/* The device of a key that the software must judge, even if wolfSSL seeks a device for each key. */
#define NO_DEVICE COXROWER_WOLFSSL_ED25519

/* The driver derives the public key that it hashes into a signature; wolfSSL takes the stored one.
 * Watching the hash shows whether the two are the same, without a job of its own. */
typedef struct {
    const byte *key;
    int has_message, was_hashed;
} key_watch;

static int sha512(void *context, const coxrower_piece *pieces, size_t count, uint8_t *digest,
                  size_t size) {
    key_watch *const watch = (key_watch *)context;
    wc_Sha512 state;
    int error = wc_InitSha512(&state);
    (void)size;
    if (error) return error;
    for (const coxrower_piece *piece = pieces; piece < pieces + count && !error; piece++) {
        /* The message comes last, and could look like the key. */
        if (watch && piece->size == ED25519_PUB_KEY_SIZE &&
            piece < pieces + count - watch->has_message) {
            byte difference = 0; /* the piece may be a secret */
            for (size_t i = 0; i < piece->size; i++) difference |= piece->bytes[i] ^ watch->key[i];
            watch->was_hashed |= !difference;
        }
        error = wc_Sha512Update(&state, piece->bytes, (word32)piece->size);
    }
    if (!error) error = wc_Sha512Final(&state, digest);
    wc_Sha512Free(&state);
    return error;
}

static const coxrower_hash ed25519_hash = {sha512, NULL, WC_SHA512_DIGEST_SIZE,
                                           WC_SHA512_BLOCK_SIZE};

static int ed25519_keygen(call *c, WC_RNG *rng, ed25519_key *key) {
    TRY(take_core(c, COXROWER_WOLFSSL_ED25519, ED25519_KEY_SIZE));
    ONLY_IF(wc_RNG_GenerateBlock(rng, c->secret, ED25519_KEY_SIZE) == 0);
    TRY_CORE(coxrower_eddsa_keygen(&c->core, &ed25519_hash, c->secret, c->point, ED25519_KEY_SIZE));
    return wc_ed25519_import_private_key_ex(c->secret, ED25519_KEY_SIZE, c->point,
                                            ED25519_PUB_KEY_SIZE, key, 1);
}

static int ed25519_sign(call *c, const ed25519_key *key, const byte *message, word32 message_size,
                        byte *out, word32 *out_size) {
    key_watch watch = {key->p, message_size != 0, 0};
    coxrower_hash hash = ed25519_hash;
    hash.context = &watch;
    ONLY_IF(key->privKeySet && key->pubKeySet && *out_size >= ED25519_SIG_SIZE);
    TRY(take_core(c, COXROWER_WOLFSSL_ED25519, ED25519_KEY_SIZE));
    TRY_CORE(coxrower_eddsa_sign(&c->core, &hash, key->k, ED25519_KEY_SIZE, message, message_size,
                                 c->result, ED25519_SIG_SIZE));
    ONLY_IF(watch.was_hashed);
    return deliver(c->result, ED25519_SIG_SIZE, out, out_size);
}

/* The eight points have five values of y: 0, 1, -1, and the two of order 8. wolfSSL also reads p
 * and p + 1, as 0 and 1. These are little-endian words. */
static int has_small_order(const byte *key) {
#define ONES 0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF, 0xFFFFFFFF, 0x7FFFFFFF
    static const uint32_t ordinates[][8] = {
        {0}, {1}, {0xFFFFFFEC, ONES}, {0xFFFFFFED, ONES}, {0xFFFFFFEE, ONES},
        {0x8F95E826, 0xB027B2C2, 0x89F4C345, 0xF098EFF2,
         0x05ACDFD5, 0x3933C6D3, 0x880238B1, 0x05FC536D},
        {0x706A17C7, 0x4FD84D3D, 0x760B3CBA, 0x0F67100D,
         0xFA53202A, 0xC6CC392C, 0x77FDC74E, 0x7A03AC92}};
    uint32_t y[8] = {0};
    for (int i = 0; i < ED25519_PUB_KEY_SIZE; i++) y[i / 4] |= (uint32_t)key[i] << i % 4 * 8;
    y[7] &= 0x7FFFFFFF; /* the sign of x */
    for (size_t i = 0; i < sizeof ordinates / sizeof *ordinates; i++)
        if (XMEMCMP(y, ordinates[i], sizeof y) == 0) return 1;
    return 0;
}

/* The signature is not valid. The software chooses the error, but cannot change the verdict. */
static int ed25519_refuse(const wc_CryptoInfo *info) {
    const ed25519_key *const key = info->pk.ed25519verify.key;
    ed25519_key twin;
    int error, is_valid;
    *info->pk.ed25519verify.res = 0;
    TRY(wc_ed25519_init_ex(&twin, NULL, NO_DEVICE));
    error = wc_ed25519_import_public_ex(key->p, ED25519_PUB_KEY_SIZE, &twin, 1);
    if (!error)
        error = wc_ed25519_verify_msg_ex(
            info->pk.ed25519verify.sig, info->pk.ed25519verify.sigLen, info->pk.ed25519verify.msg,
            info->pk.ed25519verify.msgLen, &is_valid, &twin, info->pk.ed25519verify.type,
            info->pk.ed25519verify.context, info->pk.ed25519verify.contextLen);
    wc_ed25519_free(&twin);
    return error ? error : SIG_VERIFY_E;
}

static int ed25519_verify(call *c, const wc_CryptoInfo *info) {
    const ed25519_key *const key = info->pk.ed25519verify.key;
    const byte *const signature = info->pk.ed25519verify.sig;
    coxrower_error error;
    ONLY_IF(key->devId != NO_DEVICE);
    if (has_small_order(key->p)) return ed25519_refuse(info);
    ONLY_IF(info->pk.ed25519verify.type == (byte)Ed25519);
    /* The order is just above 2^252, and some versions let an s beyond it pass. */
    ONLY_IF(info->pk.ed25519verify.sigLen == ED25519_SIG_SIZE &&
            signature[ED25519_SIG_SIZE - 1] < 0x10);
    TRY(take_core(c, COXROWER_WOLFSSL_ED25519, ED25519_KEY_SIZE));
    error = coxrower_eddsa_verify(&c->core, &ed25519_hash, key->p, ED25519_PUB_KEY_SIZE,
                                  info->pk.ed25519verify.msg, info->pk.ed25519verify.msgLen,
                                  signature, ED25519_SIG_SIZE);
    *info->pk.ed25519verify.res = error == COXROWER_OK;
    return error == COXROWER_BAD_SIGNATURE ? ed25519_refuse(info) : wolfssl_error(error);
}
#endif
