/* SPDX-License-Identifier: Apache-2.0 */
/* The C99 driver of the coxrower core. It uses no heap and no global state. It calls no library,
 * but a compiler may emit memcpy and memset for it, and a multiplication if the CPU has none.
 *
 * Numbers are big-endian byte strings, except in xdh and eddsa. A scalar may have any size.
 * A point is 04 || x || y as in SEC 1, or compressed, in 1 + field_size bytes; the size of an
 * output's buffer chooses its form. Every other buffer must have exactly the size that
 * coxrower_image gives. An output may overlap an input. It holds zeros after any error, except
 * that COXROWER_BUSY leaves every input as it was. Except in ECDH, a compressed input takes a job
 * of check_key first, which the image must have, and must be a valid public key.
 *
 * An image of release 1 does not tell the order, so the core checks every range, and RFC 6979 is
 * unsupported. One of release 1 or 2 tells no cofactor and no names, so ecdh_cofactor and both
 * find_curve calls are unsupported. Nor does it check EdDSA's keys or a formula's inputs.
 *
 * Each call claims the core, and any other caller gets COXROWER_BUSY meanwhile. Once it is
 * secured, threads may share one `coxrower` for the calls that block. It has one selected curve and
 * one started job, so a thread that wants its own takes a copy while no job runs.
 */
#ifndef COXROWER_H
#define COXROWER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    COXROWER_OK = 0,

    /* What a job found. */
    COXROWER_INVALID_INPUT, /* a number is out of range, or a point or an RSA key is malformed */
    COXROWER_INVALID_POINT, /* off the curve or the subgroup, or a coordinate not below p */
    COXROWER_FAULT,         /* a check failed or a bit flipped, and the result was withheld */
    COXROWER_INFINITY,      /* the result is the point at infinity; in xdh, all zero */
    COXROWER_BAD_SIGNATURE,

    /* Why a job did not run, or did not end. */
    COXROWER_BAD_ARGUMENT,  /* a null pointer, an empty digest, a wrong size, or a failed init */
    COXROWER_NO_RANDOMNESS, /* the callback is missing or failed, or 64 draws were out of range */
    COXROWER_NO_IMAGE,      /* none was secured, loaded or identified, or the core is blank */
    COXROWER_UNSUPPORTED,   /* the image lacks the operation, the curve or the size of RSA */
    COXROWER_TIMEOUT,       /* the core stayed busy for max_polls reads; the job is aborted */
    COXROWER_REFUSED,       /* the core refused a write: something else is using it */
    COXROWER_INTERRUPTED,   /* something else wrote to, aborted, reset or reloaded the core */

    /* Why a core or an image was turned down. */
    COXROWER_NO_CORE,         /* another device is at that address */
    COXROWER_WRONG_VERSION,   /* the core is of another release, or the image of a later one */
    COXROWER_BAD_IMAGE,       /* not an image, damaged, or with an address outside its shape */
    COXROWER_WRONG_SHAPE,     /* for another design, or other Rowers, moduli, memories or field */
    COXROWER_IMAGE_TOO_LARGE, /* it has more code, constants, tables or curves than fit */
    COXROWER_LOCKED,          /* so nothing can be loaded */
    COXROWER_UNTRUSTED,       /* the core holds another image, or a reset has unlocked it */

    COXROWER_BUSY,            /* another call has the core, or a started job is not finished */
    COXROWER_HASH_FAILED,     /* the hash callback returned an error */
    COXROWER_MESSAGE_CHANGED, /* while EdDSA was signing it */

    /* Why the vault, which holds the key slots, turned a call down. */
    COXROWER_NO_SLOT, /* the number is not below coxrower.slots */
    COXROWER_SLOT_EMPTY,
    COXROWER_SLOT_FULL,
    COXROWER_SLOT_SEALED,
    COXROWER_OTHER_CURVE,   /* the slot's key is not for the selected curve */
    COXROWER_OTHER_USE,     /* a key to sign cannot agree, nor the reverse */
    COXROWER_NOT_PERMITTED, /* the image does not let the operation take a slot's key */
    COXROWER_NEEDS_SLOT,    /* the formula takes one, so coxrower_run cannot run it */
    COXROWER_NO_NONCE,      /* a formula spends a nonce that the last command did not keep */
    COXROWER_UNLOCKED,      /* slots work only under the lock */
    COXROWER_UNSEEDED,      /* and only with a seed */
    COXROWER_SEED_TOO_LATE,   /* the core is locked already */
    COXROWER_ENTROPY_FAILED,  /* there is no seed, and the entropy port has failed a health test */
    COXROWER_UNSAFE_SIDELOAD, /* it needs a core built with --locked, and the entropy port's seed */
    COXROWER_NO_SIDELOAD,     /* the port offers no key for the slot */
    COXROWER_VAULT_ALARM      /* a bit has flipped: the vault is erased, and useless until reset */
} coxrower_error;

/* A poll lasts at least one cycle of the core, so this outlasts every job of a standard core.
 * A job of RSA gets 64 times as many. */
#define COXROWER_DEFAULT_MAX_POLLS UINT32_C(0x1000000)

#define COXROWER_MAX_CURVES 8
#define COXROWER_MAX_OPERAND_WORDS 32 /* the widest result has four, and the bus shows 128 words */
#define COXROWER_MAX_EDDSA_SIZE 57 /* of a key: 32 for Ed25519, and this for Ed448 */
#define COXROWER_EDDSA_COPY_SIZE 256 /* the longest message that is signed from a copy */
#define COXROWER_MIN_SEED_SIZE 32
#define COXROWER_MAX_SEED_SIZE 256
#define COXROWER_MIN_RSA_BITS 1024
#define COXROWER_MAX_RSA_SIZE 512 /* of a modulus, in bytes */
#define COXROWER_MAX_DIGEST_INFO_SIZE 96
#define COXROWER_ANY_SALT SIZE_MAX /* as the size of a salt, in verification */
#define COXROWER_MAX_DER_SIZE(order_size) (2 * (order_size) + 9)

typedef struct {
    /* 32-bit accesses at a byte offset. They must reach the core in the order of the calls.
     * A driver that is compiled with -DCOXROWER_ADDRESS=... makes them itself, and ignores both.
     * That macro may be any expression, such as a global pointer. */
    uint32_t (*read)(void *context, uint32_t offset);
    void (*write)(void *context, uint32_t offset, uint32_t value);
    /* Fills the bytes from a cryptographic generator and returns 0, or else fails. May be NULL. */
    int (*random)(void *context, uint8_t *bytes, size_t size);
    void *context; /* passed to all three */
    /* Reads of the status before a wait times out; 0 for the default. */
    uint32_t max_polls;
} coxrower_platform;

typedef enum {
    COXROWER_BLIND_KEYS = 0, /* all but mul, mul2 and kummer_mul, whose scalars must be public */
    COXROWER_BLIND_ALL,      /* the default */
    COXROWER_BLIND_NOTHING   /* and keys cross the bus whole */
} coxrower_blinding;

typedef struct {
    const uint8_t *bytes;
    size_t size;
} coxrower_piece;

/* Your hash function: SHA-512 for Ed25519, SHAKE256 for Ed448, and any for RFC 6979 and PSS. */
typedef struct {
    /* Hashes the pieces as one string, writes `size` bytes and returns 0, or else fails.
     * The pieces hold secrets, so it should wipe its state. */
    int (*function)(void *context, const coxrower_piece *pieces, size_t count, uint8_t *digest,
                    size_t size);
    void *context;
    size_t size;       /* of a digest; 64 for Ed25519, 114 for Ed448 */
    size_t block_size; /* for RFC 6979's HMAC: 64 for SHA-256, 128 for SHA-384 and SHA-512 */
} coxrower_hash;

/* The variants of RFC 8032. With neither, the signature is the plain one.
 * On Ed25519, a context without a prehash gives Ed25519ctx. */
typedef struct {
    const uint8_t *context;
    size_t context_size; /* at most 255 */
    int prehash;         /* Ed25519ph or Ed448ph; the driver has `hash` make the 64-byte prehash */
} coxrower_eddsa_options;

/* The numbers of RFC 8017, which may have leading zeros. The public calls read only n and e. */
typedef struct {
    coxrower_piece n, e;
    coxrower_piece p, q, dp, dq, qinv; /* qinv is 1/q modulo p; either prime may be the larger */
} coxrower_rsa_key;

/* The hash function that a signature of PKCS #1 v1.5 names. */
typedef enum {
    COXROWER_DIGEST_SHA256 = 1, /* these ten have the last number of their object identifiers */
    COXROWER_DIGEST_SHA384,
    COXROWER_DIGEST_SHA512,
    COXROWER_DIGEST_SHA224,
    COXROWER_DIGEST_SHA512_224,
    COXROWER_DIGEST_SHA512_256,
    COXROWER_DIGEST_SHA3_224,
    COXROWER_DIGEST_SHA3_256,
    COXROWER_DIGEST_SHA3_384,
    COXROWER_DIGEST_SHA3_512,
    COXROWER_DIGEST_SHA1 = 64,
    COXROWER_DIGEST_INFO /* the digest is your own DigestInfo, or has none; it is padded as it is */
} coxrower_digest_type;

/* What the image in the core says about one of its curves. */
typedef struct {
    uint32_t tag;     /* names the curve and the operations; it proves nothing */
    uint32_t entries; /* bit n: operation n of coxrower_registers.h is there */
    uint32_t operand_words;
    uint32_t field_bits;
    uint32_t order_bits; /* 0 without a prime order */
    size_t field_size;   /* bytes in a coordinate, a shared secret or an xdh string */
    size_t order_size;   /* bytes in a drawn key, and in each half of a signature */
    size_t point_size;   /* 1 + 2 * field_size */
} coxrower_image;

/* What coxrower_find tells. Each input and output has 4 * operand_words bytes. */
typedef struct {
    uint32_t number;          /* for COMMAND, on this curve of this image */
    uint32_t inputs, outputs; /* both 0 for the `formula` of an image of release 2 */
    uint32_t permit;          /* not 0 if it takes a slot's key, and so needs coxrower_slot_run */
} coxrower_operation;

/* One of the two multiplications of coxrower_mul2. */
typedef struct {
    const uint8_t *k;
    size_t k_size;
    const uint8_t *point;
    size_t point_size;
    uint8_t *result;
    size_t result_size;
    coxrower_error error; /* set by the call */
} coxrower_product;

/* One factor of coxrower_pairing_check. The points are as coxrower_pairing takes them. */
typedef struct {
    coxrower_piece p, q;
} coxrower_pair;

typedef enum { COXROWER_TO_SIGN = 0, COXROWER_TO_AGREE } coxrower_use;

/* What coxrower_slot_query tells. */
typedef struct {
    int full, sealed;
    uint32_t curve; /* of the key, as coxrower_select takes it */
    coxrower_use use;
} coxrower_slot;

/* What coxrower_generator_query tells. */
typedef struct {
    int seeded;         /* by the host or by the entropy port, so that slots work */
    int has_entropy;    /* the port has given a seed */
    int entropy_failed; /* the port has failed a health test */
} coxrower_generator;

/* ---- The driver's own records ---- */

/* More about a curve. A 0 means that a stored image does not tell. */
typedef struct {
    uint32_t order_words, cofactor, formula_counts;
    uint32_t names[2];           /* checksums of its own, and of the catalogue's */
    uint32_t listed, list_start; /* the assigned numbers, and their place in IDENTIFY's answer */
    uint32_t permitted;          /* operations with a permit, which follow them there */
    uint8_t masked[32];          /* the number of each plain operation's masked twin */
    uint8_t slot_numbers[8];     /* of the built-in operations on a slot's key */
    uint8_t rsa_numbers[5];      /* of RSA's operations, if this is a size of RSA */
    uint32_t slot_permits[8];
    uint32_t order[COXROWER_MAX_OPERAND_WORDS];
} coxrower_details;

typedef struct {
    const coxrower_hash *hash;
    coxrower_piece message;
    size_t domain_size;
    uint8_t copy[COXROWER_EDDSA_COPY_SIZE]; /* of a short message, or its prehash */
    uint8_t domain[32 + 2 + 255];
} coxrower_eddsa_text;

typedef struct {
    uint32_t secrets[COXROWER_MAX_EDDSA_SIZE]; /* two hashes */
    const uint8_t *original;                   /* the caller's message */
    coxrower_eddsa_text text;
} coxrower_eddsa_signing;

/* What an RSA signature is of. */
typedef struct {
    coxrower_hash hash; /* of PSS; without a function, the padding is that of PKCS #1 v1.5 */
    size_t salt_size, size;
    uint32_t modulus_bits;
    uint8_t bytes[COXROWER_MAX_DIGEST_INFO_SIZE]; /* the digest of PSS, or else a DigestInfo */
} coxrower_rsa_message;

typedef struct {
    uint8_t claimed;
    uint8_t opened;     /* the core may hold something of this job */
    uint8_t identified; /* and has shown that it has the right image */
    uint8_t notifying, blinded, masked;
    uint8_t on_slot; /* the vault has been told to start a run */
    uint8_t filling; /* the slot was empty, and must be so again after an error */
} coxrower_progress;

typedef struct coxrower_job {
    struct coxrower *core;
    coxrower_error (*collect)(struct coxrower_job *);
    const coxrower_image *image;
    const coxrower_details *details;
    coxrower_error error;
    coxrower_progress is;
    uint32_t curve, entry, token;
    uint32_t words;         /* in an operand */
    uint32_t *first, *next; /* the inputs that wait in memory */
    uint32_t sent;          /* words of this run's inputs that are in the core */
    uint32_t writes; /* what the core has counted, if they were all ours */
    uint32_t status; /* when the job had ended, or else 0 */
    uint32_t slot, permit, earlier_cycles; /* those of the commands before the last run */
    uint8_t *output, *drawn;
    size_t output_size, drawn_size;
    coxrower_product *products;
    coxrower_eddsa_signing *signing;
    const coxrower_rsa_message *message;
} coxrower_job;

/* ---- The core and its image ---- */

/* One core. Its fields are for reading. */
typedef struct coxrower {
    coxrower_platform platform;
    coxrower_blinding blinding;
    coxrower_image image; /* of the selected curve */
    uint32_t cycles;      /* of the last job that ended, with all of its runs */
    int secured;          /* coxrower_secure has succeeded */
    uint32_t curve;       /* the selected one */
    uint32_t curves;      /* in the image */
    coxrower_image images[COXROWER_MAX_CURVES];
    uint32_t slots; /* the core's key slots; 0 without --key-slots */

    /* The rest is the driver's own. */
    int attached; /* coxrower_init has found the core */
    coxrower_details details[COXROWER_MAX_CURVES];
    coxrower_job job; /* from a start until it is finished */
    union {
        coxrower_eddsa_signing signing;
        coxrower_rsa_message message;
    } kept; /* for that job */
} coxrower;

/* Finds the core, and stops whatever it is doing, for whomever. Call coxrower_secure next. */
coxrower_error coxrower_init(coxrower *core, const coxrower_platform *platform);

/* Makes sure that the core runs this image and no other. It loads and locks a core that is not yet
 * locked, and then compares every word. NULL trusts the image of a core built with --locked.
 * From here on, each job checks that the lock still holds.
 *
 * Before the lock, it seeds the generator of a core with key slots from the randomness callback.
 * Without a callback, the slots work only with a seed from the entropy port. */
coxrower_error coxrower_secure(coxrower *core, const uint8_t *image, size_t size);

/* The same, with your seed of 32 to 256 bytes. It must be secret, hold 256 bits of entropy, and be
 * new at each reset. If it comes too late, the call fails. A core without slots ignores it. */
coxrower_error coxrower_secure_seeded(coxrower *core, const uint8_t *image, size_t size,
                                      const uint8_t *seed, size_t seed_size);

/* The next four are its parts, for development. Whoever can write to an image that is not
 * locked can read keys and have any signature verify, and the image's tag will not show it. */

/* Checks the whole image before the first write, loads it and identifies it. */
coxrower_error coxrower_load(coxrower *core, const uint8_t *image, size_t size);

/* Takes up the image that the core already holds, such as the one in its bitstream. */
coxrower_error coxrower_identify(coxrower *core);

/* Seeds the generator, between the load and the lock. NULL, with a size of 0, draws the seed. */
coxrower_error coxrower_seed(coxrower *core, const uint8_t *seed, size_t seed_size);

/* Makes the image read-only until the core is reset. */
coxrower_error coxrower_lock(coxrower *core);

/* Chooses the curve of the calls that follow, without touching the core. The first is 0. */
coxrower_error coxrower_select(coxrower *core, uint32_t curve);

/* Gives the number of a curve for coxrower_select, or COXROWER_UNSUPPORTED, without touching the
 * core. The name is any that `coxrower curves` lists, or your curve's own. Letter case, spaces,
 * hyphens and underscores do not count. After an error, the number is one that no curve has. */
coxrower_error coxrower_find_curve(const coxrower *core, const char *name, uint32_t *curve);

/* The same, for an object identifier in DER, without its tag and length. It finds only a curve
 * with the standard's parameters, whatever its name. */
coxrower_error coxrower_find_curve_by_oid(const coxrower *core, const uint8_t *oid, size_t oid_size,
                                          uint32_t *curve);

/* Stops the job that was started on `core`, clears its outputs, and waits until the core is wiped.
 * Any other job goes on, and gives COXROWER_BUSY. */
coxrower_error coxrower_abort(coxrower *core);

/* A job that is to be blinded fails without randomness; it never runs unblinded instead.
 * A blinded job also gets each private key and nonce in two fresh shares. */
void coxrower_set_blinding(coxrower *core, coxrower_blinding blinding);

const char *coxrower_error_text(coxrower_error error);

/* ---- Operations. Each of these calls blocks. ---- */

coxrower_error coxrower_mul(coxrower *core, const uint8_t *k, size_t k_size,
                            const uint8_t *point, size_t point_size,
                            uint8_t *result, size_t result_size);

/* Runs two multiplications interleaved. One may fail alone; the first error is returned.
 * A result must not overlap the other result. */
coxrower_error coxrower_mul2(coxrower *core, coxrower_product products[2]);

/* Either term may be the single byte 00, which is the point at infinity. */
coxrower_error coxrower_add(coxrower *core, const uint8_t *first, size_t first_size,
                            const uint8_t *second, size_t second_size,
                            uint8_t *sum, size_t sum_size);

/* The public key of d, which runs from 1 to q-1. */
coxrower_error coxrower_keygen(coxrower *core, const uint8_t *d, size_t d_size,
                               uint8_t *public_key, size_t public_key_size);

/* Draws a uniform d from the randomness callback. The two outputs must not overlap. */
coxrower_error coxrower_draw_key(coxrower *core, uint8_t *d, size_t d_size,
                                 uint8_t *public_key, size_t public_key_size);

/* COXROWER_OK if d is from 1 to q-1, and otherwise COXROWER_INVALID_INPUT. */
coxrower_error coxrower_check_private_key(coxrower *core, const uint8_t *d, size_t d_size);

/* COXROWER_OK means that the key is on the curve and in the subgroup, and nothing else does.
 * The result is the same key in either form; it may be NULL, with a size of 0. */
coxrower_error coxrower_check_public_key(coxrower *core, const uint8_t *key, size_t key_size,
                                         uint8_t *result, size_t result_size);

/* The shared secret is the x coordinate of d*Q, as in SEC 1's plain Diffie-Hellman. */
coxrower_error coxrower_ecdh(coxrower *core, const uint8_t *d, size_t d_size,
                             const uint8_t *peer, size_t peer_size,
                             uint8_t *shared, size_t shared_size);

/* The x coordinate of h*d*Q, for the cofactor h, as in NIST's SP 800-56A. The order must be
 * prime, and h below 2^32. */
coxrower_error coxrower_ecdh_cofactor(coxrower *core, const uint8_t *d, size_t d_size,
                                      const uint8_t *peer, size_t peer_size,
                                      uint8_t *shared, size_t shared_size);

/* Draws a uniform nonce from the randomness callback. A signature is r || s.
 * The digest is the hash function's whole output, of any size but 0. */
coxrower_error coxrower_ecdsa_sign(coxrower *core, const uint8_t *d, size_t d_size,
                                   const uint8_t *digest, size_t digest_size,
                                   uint8_t *signature, size_t signature_size);

/* Derives the nonce by RFC 6979. The digest is of the same hash function. */
coxrower_error coxrower_ecdsa_sign_deterministic(coxrower *core, const coxrower_hash *hash,
                                                 const uint8_t *d, size_t d_size,
                                                 const uint8_t *digest, size_t digest_size,
                                                 uint8_t *signature, size_t signature_size);

/* For a nonce of your own. A repeated or biased k gives the key away. One that is out of range,
 * or that gives r = 0 or s = 0, is COXROWER_INVALID_INPUT. */
coxrower_error coxrower_ecdsa_sign_with_nonce(coxrower *core, const uint8_t *d, size_t d_size,
                                              const uint8_t *k, size_t k_size,
                                              const uint8_t *digest, size_t digest_size,
                                              uint8_t *signature, size_t signature_size);

/* COXROWER_OK means that the signature is valid, and nothing else does. */
coxrower_error coxrower_ecdsa_verify(coxrower *core,
                                     const uint8_t *public_key, size_t public_key_size,
                                     const uint8_t *digest, size_t digest_size,
                                     const uint8_t *signature, size_t signature_size);

/* X25519 or X448, on three little-endian strings of `size` bytes, as in RFC 7748. */
coxrower_error coxrower_xdh(coxrower *core, const uint8_t *k, const uint8_t *u,
                            uint8_t *shared, size_t size);

/* Draws k from the randomness callback. The two outputs must not overlap. */
coxrower_error coxrower_xdh_draw_key(coxrower *core, uint8_t *k, uint8_t *public_key, size_t size);

/* Ed25519 or Ed448, as in RFC 8032. The secret is any `size` random bytes. */
coxrower_error coxrower_eddsa_keygen(coxrower *core, const coxrower_hash *hash,
                                     const uint8_t *secret, uint8_t *public_key, size_t size);

/* A message above COXROWER_EDDSA_COPY_SIZE is read once more, to check both of its digests with the
 * driver's own slow hash. One that has changed is COXROWER_MESSAGE_CHANGED. */
coxrower_error coxrower_eddsa_sign(coxrower *core, const coxrower_hash *hash,
                                   const uint8_t *secret, size_t secret_size,
                                   const uint8_t *message, size_t message_size,
                                   uint8_t *signature, size_t signature_size);

/* COXROWER_OK means that the signature is valid, and nothing else does. No signature is valid
 * under a key of small order. */
coxrower_error coxrower_eddsa_verify(coxrower *core, const coxrower_hash *hash,
                                     const uint8_t *public_key, size_t public_key_size,
                                     const uint8_t *message, size_t message_size,
                                     const uint8_t *signature, size_t signature_size);

/* The same two, with a context or a prehash. The message is the whole one, and `options` may be
 * NULL. */
coxrower_error coxrower_eddsa_sign_with(coxrower *core, const coxrower_hash *hash,
                                        const coxrower_eddsa_options *options,
                                        const uint8_t *secret, size_t secret_size,
                                        const uint8_t *message, size_t message_size,
                                        uint8_t *signature, size_t signature_size);
coxrower_error coxrower_eddsa_verify_with(coxrower *core, const coxrower_hash *hash,
                                          const coxrower_eddsa_options *options,
                                          const uint8_t *public_key, size_t public_key_size,
                                          const uint8_t *message, size_t message_size,
                                          const uint8_t *signature, size_t signature_size);

/* The point and the result are x || y || z || t, of `size` bytes in all. */
coxrower_error coxrower_kummer_mul(coxrower *core, const uint8_t *k, size_t k_size,
                                   const uint8_t *point, uint8_t *result, size_t size);

/* On bn254 or bls12-381. q is x0 || x1 || y0 || y1, for x0 + x1*i, and the value is twelve
 * coefficients, the lowest first. Either point may be the single byte 00, which is infinity. */
coxrower_error coxrower_pairing(coxrower *core, const uint8_t *p, size_t p_size,
                                const uint8_t *q, size_t q_size, int check_subgroup,
                                uint8_t *value, size_t value_size);

/* COXROWER_OK means that the product of the pairings is 1, and nothing else does. Any other product
 * is COXROWER_BAD_SIGNATURE. It takes one pair or more, and checks every point's subgroup. */
coxrower_error coxrower_pairing_check(coxrower *core, const coxrower_pair *pairs, size_t count);

/* Looks for a formula, or another operation whose number the image assigns, on the selected curve.
 * COXROWER_UNSUPPORTED if it is not there. Letter case counts. The built-in operations up to 30
 * are not found: they have their own calls, and their bits in coxrower_image.entries. */
coxrower_error coxrower_find(coxrower *core, const char *name, coxrower_operation *operation);

/* Runs the formula of that name. Both strings are rows of numbers, and coxrower_curve.h has their
 * sizes and offsets. A status that either lane reports is returned as its error.
 * Each number has 4 * operand_words bytes, at most 128. An input beyond its declared size or field
 * is COXROWER_INVALID_INPUT. */
coxrower_error coxrower_run(coxrower *core, const char *name,
                            const uint8_t *inputs, size_t inputs_size,
                            uint8_t *outputs, size_t outputs_size);

/* The same, for the name "formula". */
coxrower_error coxrower_formula(coxrower *core, const uint8_t *inputs, size_t inputs_size,
                                uint8_t *outputs, size_t outputs_size);

/* ---- RSA ----
 *
 * The key's size chooses the microcode, whichever curve is selected. An output or a signature has
 * coxrower_rsa_size bytes. A key that is too large for the image is COXROWER_UNSUPPORTED. A modulus
 * below 1,024 bits, an e of more than 32 bits, and an n that is not p*q are COXROWER_INVALID_INPUT.
 * So are an even n, and an e that is even or 1. A wrong dp, dq or qinv is COXROWER_FAULT. A digest
 * of another hash's size, or too long a salt to sign with, is COXROWER_BAD_ARGUMENT.
 */

/* The bytes of n, without its leading zeros. */
size_t coxrower_rsa_size(const coxrower_rsa_key *key);

/* The bits of the longest modulus that the image takes, or 0, without touching the core. */
uint32_t coxrower_rsa_most_bits(const coxrower *core);

/* Without padding. The input may have any size, and must be below n. */
coxrower_error coxrower_rsa_public(coxrower *core, const coxrower_rsa_key *key,
                                   const uint8_t *input, size_t input_size,
                                   uint8_t *output, size_t output_size);
coxrower_error coxrower_rsa_private(coxrower *core, const coxrower_rsa_key *key,
                                    const uint8_t *input, size_t input_size,
                                    uint8_t *output, size_t output_size);

/* PKCS #1 v1.5. In both verifications, COXROWER_OK means that the signature is valid, and nothing
 * else does. One of the wrong size, or not below n, is COXROWER_BAD_SIGNATURE. Verification encodes
 * the digest again, and compares every byte. */
coxrower_error coxrower_rsa_pkcs1_sign(coxrower *core, const coxrower_rsa_key *key,
                                       coxrower_digest_type type,
                                       const uint8_t *digest, size_t digest_size,
                                       uint8_t *signature, size_t signature_size);
coxrower_error coxrower_rsa_pkcs1_verify(coxrower *core, const coxrower_rsa_key *key,
                                         coxrower_digest_type type,
                                         const uint8_t *digest, size_t digest_size,
                                         const uint8_t *signature, size_t signature_size);

/* PSS. The digest and MGF1 are of the one hash function. The salt comes from the randomness
 * callback, and is usually as long as the digest. */
coxrower_error coxrower_rsa_pss_sign(coxrower *core, const coxrower_rsa_key *key,
                                     const coxrower_hash *hash, size_t salt_size,
                                     const uint8_t *digest, size_t digest_size,
                                     uint8_t *signature, size_t signature_size);
coxrower_error coxrower_rsa_pss_verify(coxrower *core, const coxrower_rsa_key *key,
                                       const coxrower_hash *hash, size_t salt_size,
                                       const uint8_t *digest, size_t digest_size,
                                       const uint8_t *signature, size_t signature_size);

/* ---- Keys that stay in the core ----
 *
 * A slot's key is bound to one use, and to the curve that was selected when the slot was filled.
 * Its jobs are always blinded and masked, by the core's own generator. A public key has the form
 * that keygen, xdh or eddsa_keygen gives on that curve. X25519 and X448 only agree, and EdDSA only
 * signs. After COXROWER_VAULT_ALARM, calls that use no slot still work.
 */

/* Fills an empty slot from the core's generator. After an error or an abort, the slot is as it was,
 * unless the core stays busy or another caller's coxrower_init has taken it away. Then ask
 * coxrower_slot_query. */
coxrower_error coxrower_slot_generate(coxrower *core, uint32_t slot, coxrower_use use,
                                      uint8_t *public_key, size_t public_key_size);

/* The same, with a key as ecdh, ecdsa_sign or xdh takes it. It crosses the bus in two fresh shares,
 * or whole with COXROWER_BLIND_NOTHING. Whoever sees both shares learns the key. */
coxrower_error coxrower_slot_import(coxrower *core, uint32_t slot, coxrower_use use,
                                    const uint8_t *key, size_t key_size,
                                    uint8_t *public_key, size_t public_key_size);

/* The same, with a secret as eddsa_keygen takes it. Its use is to sign. */
coxrower_error coxrower_slot_eddsa_import(coxrower *core, uint32_t slot, const coxrower_hash *hash,
                                          const uint8_t *secret, uint8_t *public_key, size_t size);

/* Fills an empty slot from the sideload port, which also names the curve and the use. */
coxrower_error coxrower_slot_sideload(coxrower *core, uint32_t slot);

/* An empty slot is no error. */
coxrower_error coxrower_slot_erase(coxrower *core, uint32_t slot);

/* Keeps the slot as it is, full or empty, until the core is reset. Its key can still be used. */
coxrower_error coxrower_slot_seal(coxrower *core, uint32_t slot);

coxrower_error coxrower_slot_query(coxrower *core, uint32_t slot, coxrower_slot *facts);

/* One read, which needs neither an image nor the claim. */
coxrower_error coxrower_generator_query(const coxrower *core, coxrower_generator *facts);

coxrower_error coxrower_slot_public_key(coxrower *core, uint32_t slot,
                                        uint8_t *public_key, size_t public_key_size);

/* The rest are the calls of the same names, with a slot in place of the key. */

coxrower_error coxrower_slot_ecdh(coxrower *core, uint32_t slot,
                                  const uint8_t *peer, size_t peer_size,
                                  uint8_t *shared, size_t shared_size);
coxrower_error coxrower_slot_xdh(coxrower *core, uint32_t slot, const uint8_t *u,
                                 uint8_t *shared, size_t size);
coxrower_error coxrower_slot_ecdsa_sign(coxrower *core, uint32_t slot,
                                        const uint8_t *digest, size_t digest_size,
                                        uint8_t *signature, size_t signature_size);

/* The nonce is random, so each signature differs. `options` may be NULL. */
coxrower_error coxrower_slot_eddsa_sign(coxrower *core, uint32_t slot, const coxrower_hash *hash,
                                        const coxrower_eddsa_options *options,
                                        const uint8_t *message, size_t message_size,
                                        uint8_t *signature, size_t signature_size);

/* For a formula that takes a slot's key. The inputs are only those that the host gives. */
coxrower_error coxrower_slot_run(coxrower *core, uint32_t slot, const char *name,
                                 const uint8_t *inputs, size_t inputs_size,
                                 uint8_t *outputs, size_t outputs_size);

/* ---- ECDSA's r || s as DER. These two need no core, and their buffers must not overlap. ---- */

/* `der_size` gives the room in `der`, and gets the size that was written. */
coxrower_error coxrower_signature_to_der(const uint8_t *signature, size_t signature_size,
                                         uint8_t *der, size_t *der_size);

/* Anything but strict DER, with numbers that fit, is COXROWER_BAD_SIGNATURE. */
coxrower_error coxrower_signature_from_der(const uint8_t *der, size_t der_size,
                                           uint8_t *signature, size_t signature_size);

/* ---- The same operations, without blocking ----
 *
 * A start that returns COXROWER_OK leaves its job running. Until coxrower_finish or coxrower_abort,
 * its outputs must stay in place, and so must mul2's products and the hash and message of an EdDSA
 * signature, and the context of the hash that verifies PSS. Other operations give COXROWER_BUSY
 * meanwhile. After a start that fails, there is nothing to finish.
 *
 * A start still waits while a compressed point is expanded, and for all but the last pair of
 * pairing_check. coxrower_finish waits for the short second job of an EdDSA signature. Where a
 * blocking call would draw another nonce, coxrower_finish gives COXROWER_INVALID_INPUT.
 */

/* Raises the interrupt when the started job ends, or at once if it has. The next two calls
 * lower it. */
coxrower_error coxrower_notify(coxrower *core);

/* COXROWER_BUSY while the job runs, and then COXROWER_OK. One read, and at most one write.
 * An interrupt handler may call it. */
coxrower_error coxrower_poll(coxrower *core);

/* Waits for the job if need be, writes its outputs, and returns what the blocking call would. */
coxrower_error coxrower_finish(coxrower *core);

coxrower_error coxrower_start_mul(coxrower *core, const uint8_t *k, size_t k_size,
                                  const uint8_t *point, size_t point_size,
                                  uint8_t *result, size_t result_size);
coxrower_error coxrower_start_mul2(coxrower *core, coxrower_product products[2]);
coxrower_error coxrower_start_add(coxrower *core, const uint8_t *first, size_t first_size,
                                  const uint8_t *second, size_t second_size,
                                  uint8_t *sum, size_t sum_size);
coxrower_error coxrower_start_kummer_mul(coxrower *core, const uint8_t *k, size_t k_size,
                                         const uint8_t *point, uint8_t *result, size_t size);
coxrower_error coxrower_start_keygen(coxrower *core, const uint8_t *d, size_t d_size,
                                     uint8_t *public_key, size_t public_key_size);
coxrower_error coxrower_start_draw_key(coxrower *core, uint8_t *d, size_t d_size,
                                       uint8_t *public_key, size_t public_key_size);
coxrower_error coxrower_start_check_public_key(coxrower *core, const uint8_t *key, size_t key_size,
                                               uint8_t *result, size_t result_size);
coxrower_error coxrower_start_ecdh(coxrower *core, const uint8_t *d, size_t d_size,
                                   const uint8_t *peer, size_t peer_size,
                                   uint8_t *shared, size_t shared_size);
coxrower_error coxrower_start_ecdh_cofactor(coxrower *core, const uint8_t *d, size_t d_size,
                                            const uint8_t *peer, size_t peer_size,
                                            uint8_t *shared, size_t shared_size);
coxrower_error coxrower_start_xdh(coxrower *core, const uint8_t *k, const uint8_t *u,
                                  uint8_t *shared, size_t size);
coxrower_error coxrower_start_xdh_draw_key(coxrower *core, uint8_t *k, uint8_t *public_key,
                                           size_t size);
coxrower_error coxrower_start_ecdsa_sign(coxrower *core, const uint8_t *d, size_t d_size,
                                         const uint8_t *digest, size_t digest_size,
                                         uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_ecdsa_sign_deterministic(coxrower *core, const coxrower_hash *hash,
                                                       const uint8_t *d, size_t d_size,
                                                       const uint8_t *digest, size_t digest_size,
                                                       uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_ecdsa_sign_with_nonce(coxrower *core, const uint8_t *d, size_t d_size,
                                                    const uint8_t *k, size_t k_size,
                                                    const uint8_t *digest, size_t digest_size,
                                                    uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_ecdsa_verify(coxrower *core,
                                           const uint8_t *public_key, size_t public_key_size,
                                           const uint8_t *digest, size_t digest_size,
                                           const uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_eddsa_keygen(coxrower *core, const coxrower_hash *hash,
                                           const uint8_t *secret, uint8_t *public_key,
                                           size_t size);
coxrower_error coxrower_start_eddsa_sign(coxrower *core, const coxrower_hash *hash,
                                         const uint8_t *secret, size_t secret_size,
                                         const uint8_t *message, size_t message_size,
                                         uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_eddsa_verify(coxrower *core, const coxrower_hash *hash,
                                           const uint8_t *public_key, size_t public_key_size,
                                           const uint8_t *message, size_t message_size,
                                           const uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_eddsa_sign_with(coxrower *core, const coxrower_hash *hash,
                                              const coxrower_eddsa_options *options,
                                              const uint8_t *secret, size_t secret_size,
                                              const uint8_t *message, size_t message_size,
                                              uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_eddsa_verify_with(coxrower *core, const coxrower_hash *hash,
                                                const coxrower_eddsa_options *options,
                                                const uint8_t *public_key, size_t public_key_size,
                                                const uint8_t *message, size_t message_size,
                                                const uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_pairing(coxrower *core, const uint8_t *p, size_t p_size,
                                      const uint8_t *q, size_t q_size, int check_subgroup,
                                      uint8_t *value, size_t value_size);
coxrower_error coxrower_start_pairing_check(coxrower *core, const coxrower_pair *pairs,
                                            size_t count);
coxrower_error coxrower_start_run(coxrower *core, const char *name,
                                  const uint8_t *inputs, size_t inputs_size,
                                  uint8_t *outputs, size_t outputs_size);
coxrower_error coxrower_start_formula(coxrower *core, const uint8_t *inputs, size_t inputs_size,
                                      uint8_t *outputs, size_t outputs_size);
coxrower_error coxrower_start_rsa_public(coxrower *core, const coxrower_rsa_key *key,
                                         const uint8_t *input, size_t input_size,
                                         uint8_t *output, size_t output_size);
coxrower_error coxrower_start_rsa_private(coxrower *core, const coxrower_rsa_key *key,
                                          const uint8_t *input, size_t input_size,
                                          uint8_t *output, size_t output_size);
coxrower_error coxrower_start_rsa_pkcs1_sign(coxrower *core, const coxrower_rsa_key *key,
                                             coxrower_digest_type type,
                                             const uint8_t *digest, size_t digest_size,
                                             uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_rsa_pkcs1_verify(coxrower *core, const coxrower_rsa_key *key,
                                               coxrower_digest_type type,
                                               const uint8_t *digest, size_t digest_size,
                                               const uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_rsa_pss_sign(coxrower *core, const coxrower_rsa_key *key,
                                           const coxrower_hash *hash, size_t salt_size,
                                           const uint8_t *digest, size_t digest_size,
                                           uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_rsa_pss_verify(coxrower *core, const coxrower_rsa_key *key,
                                             const coxrower_hash *hash, size_t salt_size,
                                             const uint8_t *digest, size_t digest_size,
                                             const uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_slot_generate(coxrower *core, uint32_t slot, coxrower_use use,
                                            uint8_t *public_key, size_t public_key_size);
coxrower_error coxrower_start_slot_import(coxrower *core, uint32_t slot, coxrower_use use,
                                          const uint8_t *key, size_t key_size,
                                          uint8_t *public_key, size_t public_key_size);
coxrower_error coxrower_start_slot_eddsa_import(coxrower *core, uint32_t slot,
                                                const coxrower_hash *hash, const uint8_t *secret,
                                                uint8_t *public_key, size_t size);
coxrower_error coxrower_start_slot_public_key(coxrower *core, uint32_t slot,
                                              uint8_t *public_key, size_t public_key_size);
coxrower_error coxrower_start_slot_ecdh(coxrower *core, uint32_t slot,
                                        const uint8_t *peer, size_t peer_size,
                                        uint8_t *shared, size_t shared_size);
coxrower_error coxrower_start_slot_xdh(coxrower *core, uint32_t slot, const uint8_t *u,
                                       uint8_t *shared, size_t size);
coxrower_error coxrower_start_slot_ecdsa_sign(coxrower *core, uint32_t slot,
                                              const uint8_t *digest, size_t digest_size,
                                              uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_slot_eddsa_sign(coxrower *core, uint32_t slot,
                                              const coxrower_hash *hash,
                                              const coxrower_eddsa_options *options,
                                              const uint8_t *message, size_t message_size,
                                              uint8_t *signature, size_t signature_size);
coxrower_error coxrower_start_slot_run(coxrower *core, uint32_t slot, const char *name,
                                       const uint8_t *inputs, size_t inputs_size,
                                       uint8_t *outputs, size_t outputs_size);

#ifdef __cplusplus
}
#endif

#endif
