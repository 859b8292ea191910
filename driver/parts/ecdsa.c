/* ---- ECDSA ---- */

/* What a signature is made from, apart from its nonce. */
typedef struct {
    const coxrower_hash *hash; /* derives the nonce; without it, the nonce is drawn */
    const uint8_t *d;
    size_t d_size;
    const uint8_t *digest;
    size_t digest_size;
} signing;

/* An empty digest is what a failed hash leaves, and anyone can forge a signature on it. */
INLINE void require_digest(job *j, const uint8_t *digest, size_t size) {
    require(j, (digest != NULL) & (size != 0), COXROWER_BAD_ARGUMENT);
}

INLINE void sign_job(job *j, coxrower *core, const signing *s, uint8_t *signature, size_t size) {
    key_job(j, core, COXROWER_ENTRY_ECDSA_SIGN);
    expect_bytes(j, signature, size, 2 * j->image->order_size);
    require_digest(j, s->digest, s->digest_size);
    if (RARELY(s->hash)) require(j, suits_hmac(s->hash, s->digest_size), COXROWER_BAD_ARGUMENT);
}

static coxrower_error collect_r_and_s(job *j) {
    return collect_numbers(j, j->image->order_size, 2);
}

INLINE job *spare_signing(job *j, const signing *s) {
    return spare(spare(j, s->d, s->d_size), s->digest, s->digest_size);
}

/* Without a nonce, this draws one. */
ASIDE job *launch_signing(job *j, const signing *s, const coxrower_piece *nonce) {
    operands room;
    gather(j, &room);
    put_secret_scalar(j, s->d, s->d_size);
    if (nonce) put_secret_scalar(j, nonce->bytes, nonce->size);
    else put_drawn_nonce(j);
    put_digest(j, s->digest, s->digest_size);
    put_blinding(j);
    launch(j, collect_r_and_s);
    return spare_signing(nonce ? spare(j, nonce->bytes, nonce->size) : j, s);
}

/* One nonce on two digests gives the key away, so it and the core get the same private copies. */
ASIDE job *launch_derived(job *j, const signing *s, int attempt) {
    const size_t size = j->image->order_size;
    uint8_t d[MAX_OPERAND_SIZE], k[MAX_OPERAND_SIZE], digest[MAX_DIGEST_SIZE];
    const signing own = {s->hash, d, size, digest, s->digest_size};
    require(j, j->details->order_words != 0, COXROWER_UNSUPPORTED);
    if (!failed(j)) j->error = check_range(j, s->d, s->d_size);
    if (claim(j)) {
        for (size_t i = 0; i < size; i++) d[size - 1 - i] = (uint8_t)byte_of(s->d, s->d_size, i);
        copy(digest, s->digest, s->digest_size);
        derive_nonce(j, s->hash, d, digest, attempt, k);
    }
    launch_signing(j, &own, &(coxrower_piece){k, size});
    wipe(d, size);
    wipe(k, size);
    return spare_signing(j, s);
}

INLINE job *launch_attempt(job *j, const signing *s, int attempt) {
    return RARELY(s->hash) ? launch_derived(j, s, attempt) : launch_signing(j, s, NULL);
}

static coxrower_error start_signing(coxrower *core, const signing *s, uint8_t *signature,
                                    size_t size) {
    job j;
    sign_job(&j, core, s, signature, size);
    return leave_running(launch_attempt(&j, s, 0));
}

/* For a stored image that does not tell its order, only a run of keygen can tell. */
ASIDE int is_bad_key(job *j, const signing *s) {
    if (j->details->order_words || !has_entry(j, COXROWER_ENTRY_KEYGEN)) return 0;
    next_secret_run(j, COXROWER_ENTRY_KEYGEN);
    return is_turned_down(launch_keygen(j, s->d, s->d_size));
}

/* The core turns down a nonce that is 0, or gives r = 0 or s = 0. */
static coxrower_error sign(coxrower *core, const signing *s, uint8_t *signature, size_t size) {
    job j;
    sign_job(&j, core, s, signature, size);
    for (int attempt = 0; is_turned_down(launch_attempt(&j, s, attempt));) {
        if (++attempt == MAX_DRAWS || (attempt == 1 && is_bad_key(&j, s))) break;
        next_secret_run(&j, COXROWER_ENTRY_ECDSA_SIGN);
    }
    return settle(&j);
}

coxrower_error coxrower_start_ecdsa_sign(coxrower *core, const uint8_t *d, size_t d_size,
                                         const uint8_t *digest, size_t digest_size,
                                         uint8_t *signature, size_t signature_size) {
    const signing s = {NULL, d, d_size, digest, digest_size};
    return start_signing(core, &s, signature, signature_size);
}

coxrower_error coxrower_ecdsa_sign(coxrower *core, const uint8_t *d, size_t d_size,
                                   const uint8_t *digest, size_t digest_size,
                                   uint8_t *signature, size_t signature_size) {
    const signing s = {NULL, d, d_size, digest, digest_size};
    return sign(core, &s, signature, signature_size);
}

coxrower_error coxrower_start_ecdsa_sign_deterministic(coxrower *core, const coxrower_hash *hash,
                                                       const uint8_t *d, size_t d_size,
                                                       const uint8_t *digest, size_t digest_size,
                                                       uint8_t *signature, size_t signature_size) {
    const signing s = {hash, d, d_size, digest, digest_size};
    if (!hash) return deliver(COXROWER_BAD_ARGUMENT, signature, signature_size);
    return start_signing(core, &s, signature, signature_size);
}

coxrower_error coxrower_ecdsa_sign_deterministic(coxrower *core, const coxrower_hash *hash,
                                                 const uint8_t *d, size_t d_size,
                                                 const uint8_t *digest, size_t digest_size,
                                                 uint8_t *signature, size_t signature_size) {
    const signing s = {hash, d, d_size, digest, digest_size};
    if (!hash) return deliver(COXROWER_BAD_ARGUMENT, signature, signature_size);
    return sign(core, &s, signature, signature_size);
}

coxrower_error coxrower_start_ecdsa_sign_with_nonce(coxrower *core, const uint8_t *d, size_t d_size,
                                                    const uint8_t *k, size_t k_size,
                                                    const uint8_t *digest, size_t digest_size,
                                                    uint8_t *signature, size_t signature_size) {
    const signing s = {NULL, d, d_size, digest, digest_size};
    job j;
    sign_job(&j, core, &s, signature, signature_size);
    return leave_running(launch_signing(&j, &s, &PIECE(k)));
}

coxrower_error coxrower_ecdsa_sign_with_nonce(coxrower *core, const uint8_t *d, size_t d_size,
                                              const uint8_t *k, size_t k_size,
                                              const uint8_t *digest, size_t digest_size,
                                              uint8_t *signature, size_t signature_size) {
    const signing s = {NULL, d, d_size, digest, digest_size};
    job j;
    sign_job(&j, core, &s, signature, signature_size);
    return complete(launch_signing(&j, &s, &PIECE(k)));
}

INLINE job *launch_verification(job *j, coxrower *core,
                                const uint8_t *public_key, size_t public_key_size,
                                const uint8_t *digest, size_t digest_size,
                                const uint8_t *signature, size_t signature_size) {
    operands room;
    whole_point key;
    image_job(j, core, COXROWER_ENTRY_ECDSA_VERIFY);
    require_digest(j, digest, digest_size);
    require_buffer(j, signature, signature_size, 2 * j->image->order_size);
    gather(j, &room);
    fail(j, make_whole(j, &key, public_key, public_key_size));
    put_point(j, key.bytes, key.size);
    put_digest(j, digest, digest_size);
    put_numbers(j, signature, j->image->order_size, 2);
    return launch(j, collect_verdict);
}

coxrower_error coxrower_start_ecdsa_verify(coxrower *core,
                                           const uint8_t *public_key, size_t public_key_size,
                                           const uint8_t *digest, size_t digest_size,
                                           const uint8_t *signature, size_t signature_size) {
    job j;
    return leave_running(launch_verification(&j, core, public_key, public_key_size, digest,
                                             digest_size, signature, signature_size));
}

coxrower_error coxrower_ecdsa_verify(coxrower *core,
                                     const uint8_t *public_key, size_t public_key_size,
                                     const uint8_t *digest, size_t digest_size,
                                     const uint8_t *signature, size_t signature_size) {
    job j;
    return complete(launch_verification(&j, core, public_key, public_key_size, digest,
                                        digest_size, signature, signature_size));
}
