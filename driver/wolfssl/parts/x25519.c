/* ---- X25519 ---- */

#ifdef HAVE_CURVE25519
static int x25519_keygen(call *c, WC_RNG *rng, int size, curve25519_key *key) {
    static const byte base[CURVE25519_KEYSIZE] = {9};
    TRY(take_core(c, ECC_X25519, CURVE25519_KEYSIZE));
    ONLY_IF(wc_curve25519_make_priv(rng, size, c->secret) == 0);
    TRY_CORE(coxrower_xdh(&c->core, c->secret, base, c->point, CURVE25519_KEYSIZE));
#ifdef WOLFSSL_CURVE25519_BLINDING
    TRY(wc_curve25519_set_rng(key, rng));
#endif
    return wc_curve25519_import_private_raw_ex(c->secret, CURVE25519_KEYSIZE, c->point,
                                               CURVE25519_KEYSIZE, key, EC25519_LITTLE_ENDIAN);
}

/* wolfSSL has checked both keys, and the room in `out`. */
static int x25519(call *c, const curve25519_key *key, const curve25519_key *peer, int endian,
                  byte *out, word32 *out_size) {
#ifdef WOLFSSL_CURVE25519_BLINDING
    ONLY_IF(key->rng);
#endif
    TRY(take_core(c, ECC_X25519, CURVE25519_KEYSIZE));
    TRY_CORE(coxrower_xdh(&c->core, key->k, peer->p.point, c->result, CURVE25519_KEYSIZE));
    for (int i = 0; i < CURVE25519_KEYSIZE; i++)
        out[i] = c->result[endian == EC25519_BIG_ENDIAN ? CURVE25519_KEYSIZE - 1 - i : i];
    *out_size = CURVE25519_KEYSIZE;
    return 0;
}

#ifdef COXROWER_WOLFSSL_X25519_DEVICE /* see the header */
int __real_wc_curve25519_init_ex(curve25519_key *key, void *heap, int id);

int __wrap_wc_curve25519_init_ex(curve25519_key *key, void *heap, int id) {
    return __real_wc_curve25519_init_ex(key, heap,
                                        id == INVALID_DEVID ? COXROWER_WOLFSSL_X25519_DEVICE : id);
}
#endif
#endif
