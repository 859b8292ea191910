/* ---- ECDH and ECDSA ---- */

#ifdef HAVE_ECC
#define MAX_DRAWS 64 /* about every second one is in range, at worst */

/* The id of a custom curve tells its parameters only if the application chose it. Any curve that a
 * certificate spells out gets ECC_CURVE_CUSTOM. */
static int has_named_curve(const ecc_key *key) {
    return key->dp && key->dp->size <= MAX_SIZE &&
           (key->idx != ECC_CUSTOM_IDX || key->dp->id > ECC_CURVE_MAX);
}

static int take_core_for(call *c, const ecc_key *key) {
    ONLY_IF(has_named_curve(key));
    TRY(take_core(c, key->dp->id, (size_t)key->dp->size));
    return c->core.image.order_size <= MAX_SIZE ? 0 : WC_HW_E;
}

/* wolfSSL 5.5.4 crashes when it exports a key that is longer than its curve. Asking for the key as
 * text, with no room for it, gives its length: two digits a byte, and the terminator. */
static int fits_its_curve(ecc_key *key) {
    byte unused;
    word32 length = 0;
    wc_ecc_export_ex(key, NULL, NULL, NULL, NULL, &unused, &length, WC_TYPE_HEX_STR);
    return length <= 2 * (word32)key->dp->size + 1;
}

static int export_private(call *c, ecc_key *key) {
    ONLY_IF(has_named_curve(key) && fits_its_curve(key));
    return wc_ecc_export_private_only(key, c->secret, &c->secret_size) ? TO_SOFTWARE : 0;
}

static int export_public(call *c, ecc_key *key) {
    return wc_ecc_export_x963(key, c->point, &c->point_size) ? TO_SOFTWARE : 0;
}

/* A uniform key or nonce, from the generator that the caller gave to wolfSSL. */
static int draw_scalar(call *c, WC_RNG *rng, byte *scalar) {
    const size_t size = c->core.image.order_size;
    for (int draws = 0; draws < MAX_DRAWS; draws++) {
        coxrower_error error;
        ONLY_IF(wc_RNG_GenerateBlock(rng, scalar, (word32)size) == 0);
        scalar[0] &= (byte)(0xFF >> (8 * size - c->core.image.order_bits));
        error = coxrower_check_private_key(&c->core, scalar, size);
        if (error != COXROWER_INVALID_INPUT) return wolfssl_error(error);
    }
    return TO_SOFTWARE;
}

/* Whether wc_ecc_set_deterministic or wc_ecc_sign_set_k has decided the next nonce. */
static int chooses_its_nonce(const ecc_key *key) {
#if defined(WOLFSSL_ECDSA_DETERMINISTIC_K) || defined(WOLFSSL_ECDSA_DETERMINISTIC_K_VARIANT)
    if (key->deterministic) return 1;
#endif
#if defined(WOLFSSL_ECDSA_DETERMINISTIC_K) || defined(WOLFSSL_ECDSA_DETERMINISTIC_K_VARIANT) || \
    defined(WOLFSSL_ECDSA_SET_K) || defined(WOLFSSL_ECDSA_SET_K_ONE_LOOP)
#ifdef WOLFSSL_NO_MALLOC
    if (key->sign_k_set) return 1;
#else
    if (key->sign_k) return 1;
#endif
#endif
    (void)key;
    return 0;
}

/* Anyone can forge a signature of an empty digest, or of zeros. Only newer versions of wolfSSL
 * refuse the zeros, and they do so after the callback. */
static int check_digest(const byte *digest, word32 size) {
    byte any = 0;
    if (!size) return BAD_LENGTH_E;
    while (size--) any |= digest[size];
    return any ? 0 : TO_SOFTWARE;
}

static int ecc_keygen(call *c, WC_RNG *rng, ecc_key *key) {
    const coxrower_image *const image = &c->core.image;
    TRY(take_core_for(c, key));
    TRY(draw_scalar(c, rng, c->secret));
    TRY_CORE(coxrower_keygen(&c->core, c->secret, image->order_size, c->point, image->point_size));
    return wc_ecc_import_private_key_ex(c->secret, (word32)image->order_size, c->point,
                                        (word32)image->point_size, key, key->dp->id);
}

static int multiplies_by_cofactor(const ecc_key *key) {
    return key->flags & WC_ECC_FLAG_COFACTOR && key->dp->cofactor != 1;
}

static int agree_on_core(call *c, ecc_key *key, byte *out, word32 *out_size) {
    const size_t size = (size_t)key->dp->size;
    ONLY_IF(*out_size >= size && !multiplies_by_cofactor(key));
#ifdef ECC_TIMING_RESISTANT
    ONLY_IF(key->rng);
#endif
    TRY(export_private(c, key));
    TRY(take_core_for(c, key));
    TRY_CORE(coxrower_ecdh(&c->core, c->secret, c->secret_size, c->point, c->point_size, c->result,
                           size));
    return deliver(c->result, size, out, out_size);
}

/* The software multiplies any point, and one of small order gives a part of the key away. So it
 * gets only a peer that passes wolfSSL's own check, whatever kept the job from the core. */
static int ecdh(call *c, ecc_key *key, ecc_key *peer, byte *out, word32 *out_size) {
    int error;
    ONLY_IF(has_named_curve(key) && has_named_curve(peer) && peer->dp->id == key->dp->id);
    ONLY_IF(listed_curve(c, key->dp->id));
    TRY(export_public(c, peer));
    if ((error = agree_on_core(c, key, out, out_size)) != TO_SOFTWARE) return error;
    release_core(c);
    error = wc_ecc_check_key(peer);
    /* That error means a point outside the subgroup, which the cofactor makes harmless. */
    return !error || (error == ECC_INF_E && multiplies_by_cofactor(key)) ? TO_SOFTWARE : error;
}

static int ecdsa_sign(call *c, WC_RNG *rng, ecc_key *key, const byte *digest, word32 digest_size,
                      byte *out, word32 *out_size) {
    size_t size, der_size = *out_size;
    TRY(check_digest(digest, digest_size));
    ONLY_IF(!chooses_its_nonce(key));
    TRY(export_private(c, key));
    TRY(take_core_for(c, key));
    TRY(draw_scalar(c, rng, c->nonce));
    size = c->core.image.order_size;
    TRY_CORE(coxrower_ecdsa_sign_with_nonce(&c->core, c->secret, c->secret_size, c->nonce, size,
                                            digest, digest_size, c->result, 2 * size));
    if (coxrower_signature_to_der(c->result, 2 * size, out, &der_size)) return BUFFER_E;
    *out_size = (word32)der_size;
    return 0;
}

static int ecdsa_verdict(call *c, ecc_key *key, const byte *digest, word32 digest_size,
                         const byte *der, word32 der_size, int *is_valid) {
    size_t size;
    coxrower_error error;
    TRY(check_digest(digest, digest_size));
    TRY(export_public(c, key));
    TRY(take_core_for(c, key));
    size = c->core.image.order_size;
    ONLY_IF(coxrower_signature_from_der(der, der_size, c->result, 2 * size) == COXROWER_OK);
    error = coxrower_ecdsa_verify(&c->core, c->point, c->point_size, digest, digest_size, c->result,
                                  2 * size);
    *is_valid = error == COXROWER_OK;
    if (error != COXROWER_BAD_SIGNATURE) return wolfssl_error(error);
    /* To wolfSSL, an r or s that is out of range is an error, and not just a verdict. */
    TRY_CORE(coxrower_check_private_key(&c->core, c->result, size));
    return wolfssl_error(coxrower_check_private_key(&c->core, c->result + size, size));
}

static int ecdsa_verify(call *c, const wc_CryptoInfo *info) {
    int is_valid = 0;
    const int error = ecdsa_verdict(c, info->pk.eccverify.key, info->pk.eccverify.hash,
                                    info->pk.eccverify.hashlen, info->pk.eccverify.sig,
                                    info->pk.eccverify.siglen, &is_valid);
    if (error != TO_SOFTWARE) *info->pk.eccverify.res = is_valid;
    return error;
}
#endif
