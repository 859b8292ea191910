/* ---- The pairing on BN254 ---- */

#define TWIST_COORDINATES 4
#define PAIRING_COEFFICIENTS 12
#define PAIRING_P_IS_INFINITY 1
#define PAIRING_Q_IS_INFINITY 2
#define PAIRING_SKIPS_SUBGROUP 4

static coxrower_error collect_pairing(job *j) {
    return collect_numbers(j, j->image->field_size, PAIRING_COEFFICIENTS);
}

static job *launch_pairing(job *j, coxrower *core, const uint8_t *p, size_t p_size,
                           const uint8_t *q, size_t q_size, int check_subgroup,
                           uint8_t *value, size_t value_size) {
    operands room;
    whole_point whole;
    uint8_t options = check_subgroup ? 0 : PAIRING_SKIPS_SUBGROUP;
    image_job(j, core, COXROWER_ENTRY_PAIRING);
    expect_bytes(j, value, value_size, PAIRING_COEFFICIENTS * j->image->field_size);
    if (is_infinity(q, q_size)) options |= PAIRING_Q_IS_INFINITY;
    else require_buffer(j, q, q_size, TWIST_COORDINATES * j->image->field_size);
    gather(j, &room);
    fail(j, make_whole(j, &whole, p, p_size));
    if (put_term(j, &whole)) options |= PAIRING_P_IS_INFINITY;
    if (options & PAIRING_Q_IS_INFINITY) put_zeros(j, TWIST_COORDINATES);
    else put_numbers(j, q, j->image->field_size, TWIST_COORDINATES);
    put_small(j, options);
    return spare(spare(launch(j, collect_pairing), p, p_size), q, q_size);
}

coxrower_error coxrower_start_pairing(coxrower *core, const uint8_t *p, size_t p_size,
                                      const uint8_t *q, size_t q_size, int check_subgroup,
                                      uint8_t *value, size_t value_size) {
    job j;
    return leave_running(launch_pairing(&j, core, p, p_size, q, q_size, check_subgroup, value,
                                        value_size));
}

coxrower_error coxrower_pairing(coxrower *core, const uint8_t *p, size_t p_size,
                                const uint8_t *q, size_t q_size, int check_subgroup,
                                uint8_t *value, size_t value_size) {
    job j;
    return complete(launch_pairing(&j, core, p, p_size, q, q_size, check_subgroup, value,
                                   value_size));
}
