/* ---- Keys on a Weierstrass curve: checking, deriving and drawing them ---- */

INLINE void keygen_job(job *j, coxrower *core, uint8_t *public_key, size_t public_key_size) {
    key_job(j, core, COXROWER_ENTRY_KEYGEN);
    expect_point(j, public_key, public_key_size);
}

INLINE job *launch_keygen(job *j, const uint8_t *d, size_t d_size) {
    operands room;
    gather(j, &room);
    put_secret_scalar(j, d, d_size);
    put_blinding(j);
    return spare(launch(j, collect_point), d, d_size);
}

coxrower_error coxrower_start_keygen(coxrower *core, const uint8_t *d, size_t d_size,
                                     uint8_t *public_key, size_t public_key_size) {
    job j;
    keygen_job(&j, core, public_key, public_key_size);
    return leave_running(launch_keygen(&j, d, d_size));
}

coxrower_error coxrower_keygen(coxrower *core, const uint8_t *d, size_t d_size,
                               uint8_t *public_key, size_t public_key_size) {
    job j;
    keygen_job(&j, core, public_key, public_key_size);
    return complete(launch_keygen(&j, d, d_size));
}

/* Waits for the run, and tells whether the core has found a scalar out of range. */
static int is_turned_down(job *j) {
    await_answer(j);
    return !failed(j) && RARELY(outcome_of(j, 0) == COXROWER_INVALID_INPUT);
}

INLINE void expect_drawn_key(job *j, uint8_t *d, size_t d_size) {
    j->drawn = d;
    j->drawn_size = d_size;
    require(j, j->image->order_bits != 0, COXROWER_UNSUPPORTED);
    require_buffer(j, d, d_size, j->image->order_size);
}

INLINE job *launch_draw(job *j) {
    operands room;
    gather(j, &room);
    put_drawn_scalar(j, j->drawn);
    split_as_sum(j);
    put_blinding(j);
    return launch(j, collect_point);
}

/* For a stored image that does not tell its order. */
ASIDE coxrower_error draw_until_accepted(job *j) {
    for (int draws = 1; is_turned_down(launch_draw(j)); draws++) {
        require(j, draws < MAX_DRAWS, COXROWER_NO_RANDOMNESS);
        next_secret_run(j, COXROWER_ENTRY_KEYGEN);
    }
    return settle(j);
}

coxrower_error coxrower_start_draw_key(coxrower *core, uint8_t *d, size_t d_size,
                                       uint8_t *public_key, size_t public_key_size) {
    job j;
    keygen_job(&j, core, public_key, public_key_size);
    expect_drawn_key(&j, d, d_size);
    return leave_running(launch_draw(&j));
}

coxrower_error coxrower_draw_key(coxrower *core, uint8_t *d, size_t d_size,
                                 uint8_t *public_key, size_t public_key_size) {
    job j;
    keygen_job(&j, core, public_key, public_key_size);
    expect_drawn_key(&j, d, d_size);
    if (RARELY(!j.details->order_words)) return draw_until_accepted(&j);
    return complete(launch_draw(&j));
}

/* Needs the core only for a stored image that does not tell its order. */
coxrower_error coxrower_check_private_key(coxrower *core, const uint8_t *d, size_t d_size) {
    job j;
    key_job(&j, core, COXROWER_ENTRY_KEYGEN);
    if (j.words && j.details->order_words) return check_range(&j, d, d_size);
    return complete(launch_keygen(&j, d, d_size));
}

INLINE job *launch_key_check(job *j, coxrower *core, const uint8_t *key, size_t key_size,
                             uint8_t *result, size_t result_size) {
    operands room;
    image_job(j, core, is_compressed(key, key_size) ? COXROWER_ENTRY_CHECK_KEY_COMPRESSED
                                                    : COXROWER_ENTRY_CHECK_KEY);
    if (result || result_size) expect_point(j, result, result_size);
    gather(j, &room);
    put_public_key(j, key, key_size);
    return spare(launch(j, collect_point), key, key_size);
}

coxrower_error coxrower_start_check_public_key(coxrower *core, const uint8_t *key, size_t key_size,
                                               uint8_t *result, size_t result_size) {
    job j;
    return leave_running(launch_key_check(&j, core, key, key_size, result, result_size));
}

coxrower_error coxrower_check_public_key(coxrower *core, const uint8_t *key, size_t key_size,
                                         uint8_t *result, size_t result_size) {
    job j;
    return complete(launch_key_check(&j, core, key, key_size, result, result_size));
}

/* A point for an operation that takes no compressed one. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    uint8_t expanded[1 + 2 * MAX_OPERAND_SIZE];
} whole_point;

ASIDE coxrower_error expand(job *j, whole_point *whole) {
    const uint32_t entry = j->entry;
    coxrower_error outcome;
    if (!has_entry(j, COXROWER_ENTRY_CHECK_KEY_COMPRESSED)) return COXROWER_UNSUPPORTED;
    next_run(j, COXROWER_ENTRY_CHECK_KEY_COMPRESSED);
    put_public_key(j, whole->bytes, whole->size);
    send(j);
    await_answer(j);
    outcome = outcome_of(j, 0);
    whole->bytes = whole->expanded;
    whole->size = j->image->point_size;
    take_point(j, 0, whole->expanded, whole->size);
    confirm(j);
    next_run(j, entry);
    return outcome;
}

/* Expanding is a run of its own, so this comes between `gather` and the job's first input. It
 * returns what is wrong with the point; any other error is the job's. */
INLINE coxrower_error make_whole(job *j, whole_point *whole, const uint8_t *point, size_t size) {
    const int is_short = RARELY(size == 1 + j->image->field_size) && is_compressed(point, size);
    whole->bytes = point;
    whole->size = size;
    return is_short && !failed(j) ? expand(j, whole) : COXROWER_OK;
}
