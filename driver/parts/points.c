/* ---- Multiples and sums of points ---- */

#define KUMMER_COORDINATES 4

INLINE job *launch_mul(job *j, coxrower *core, const uint8_t *k, size_t k_size,
                       const uint8_t *point, size_t point_size,
                       uint8_t *result, size_t result_size) {
    operands room;
    whole_point whole;
    scalar_job(j, core, COXROWER_ENTRY_MUL);
    expect_point(j, result, result_size);
    gather(j, &room);
    fail(j, make_whole(j, &whole, point, point_size));
    put_scalar(j, k, k_size);
    put_point(j, whole.bytes, whole.size);
    put_blinding(j);
    return spare(spare(launch(j, collect_point), k, k_size), point, point_size);
}

coxrower_error coxrower_start_mul(coxrower *core, const uint8_t *k, size_t k_size,
                                  const uint8_t *point, size_t point_size,
                                  uint8_t *result, size_t result_size) {
    job j;
    return leave_running(launch_mul(&j, core, k, k_size, point, point_size, result, result_size));
}

coxrower_error coxrower_mul(coxrower *core, const uint8_t *k, size_t k_size,
                            const uint8_t *point, size_t point_size,
                            uint8_t *result, size_t result_size) {
    job j;
    return complete(launch_mul(&j, core, k, k_size, point, point_size, result, result_size));
}

/* A product that cannot be written runs on zeros, so that the other one is still done. */
INLINE void put_product(job *j, coxrower_product *product, const whole_point *point) {
    uint32_t *const start = j->next;
    if (failed(j)) return;
    j->error = product->error;
    put_scalar(j, product->k, product->k_size);
    put_point(j, point->bytes, point->size);
    if (failed(j)) {
        product->error = j->error;
        j->error = COXROWER_OK;
        j->next = start;
        put_zeros(j, 3);
    }
}

/* Whether the result lies on an input of either product. */
static int is_in_place(const coxrower_product *own, const coxrower_product products[2]) {
    for (const coxrower_product *each = products; each < products + 2; each++)
        if (overlap(own->result, own->result_size, each->k, each->k_size) ||
            overlap(own->result, own->result_size, each->point, each->point_size))
            return 1;
    return 0;
}

ASIDE coxrower_error clear_failed_products(job *j) {
    coxrower_product *const products = j->products;
    if (j->error) products[0].error = products[1].error = j->error;
    for (const coxrower_product *each = products; each < products + 2; each++)
        if (each->error != COXROWER_BUSY || !is_in_place(each, products))
            fail(j, deliver(each->error, each->result, each->result_size));
    return j->error;
}

static coxrower_error collect_products(job *j) {
    coxrower_product *const products = j->products;
    for (unsigned lane = 0; lane < 2 && !failed(j); lane++) {
        if (!products[lane].error) products[lane].error = outcome_of(j, lane);
        take_point(j, 2 * lane, products[lane].result, products[lane].result_size);
    }
    if (RARELY(conclude(j)) || RARELY(products[0].error | products[1].error))
        return clear_failed_products(j);
    return COXROWER_OK;
}

INLINE job *launch_mul2(job *j, coxrower *core, coxrower_product products[2]) {
    operands room;
    whole_point points[2];
    scalar_job(j, core, COXROWER_ENTRY_MUL2);
    j->products = products;
    for (const coxrower_product *each = products; each < products + 2; each++)
        require_buffer(j, each->result, each->result_size, point_size_for(j, each->result_size));
    gather(j, &room);
    for (unsigned lane = 0; lane < 2; lane++) {
        coxrower_product *const product = &products[lane];
        product->error = make_whole(j, &points[lane], product->point, product->point_size);
    }
    for (unsigned lane = 0; lane < 2; lane++) put_product(j, &products[lane], &points[lane]);
    for (unsigned lane = 0; lane < 2; lane++) put_blinding(j);
    return launch(j, collect_products);
}

coxrower_error coxrower_start_mul2(coxrower *core, coxrower_product products[2]) {
    job j;
    return products ? leave_running(launch_mul2(&j, core, products)) : COXROWER_BAD_ARGUMENT;
}

coxrower_error coxrower_mul2(coxrower *core, coxrower_product products[2]) {
    job j;
    return products ? complete(launch_mul2(&j, core, products)) : COXROWER_BAD_ARGUMENT;
}

/* Returns 1 for the point at infinity. */
INLINE int put_term(job *j, const whole_point *term) {
    const int infinite = is_infinity(term->bytes, term->size);
    if (infinite) put_zeros(j, 2);
    else put_point(j, term->bytes, term->size);
    return infinite;
}

INLINE job *launch_add(job *j, coxrower *core, const uint8_t *first, size_t first_size,
                       const uint8_t *second, size_t second_size,
                       uint8_t *sum, size_t sum_size) {
    operands room;
    whole_point terms[2];
    int infinite;
    image_job(j, core, COXROWER_ENTRY_ADD);
    expect_point(j, sum, sum_size);
    gather(j, &room);
    fail(j, make_whole(j, &terms[0], first, first_size));
    fail(j, make_whole(j, &terms[1], second, second_size));
    infinite = put_term(j, &terms[0]);
    infinite |= put_term(j, &terms[1]) << 1;
    put_small(j, (uint8_t)infinite);
    return spare(spare(launch(j, collect_point), first, first_size), second, second_size);
}

coxrower_error coxrower_start_add(coxrower *core, const uint8_t *first, size_t first_size,
                                  const uint8_t *second, size_t second_size,
                                  uint8_t *sum, size_t sum_size) {
    job j;
    return leave_running(launch_add(&j, core, first, first_size, second, second_size, sum,
                                    sum_size));
}

coxrower_error coxrower_add(coxrower *core, const uint8_t *first, size_t first_size,
                            const uint8_t *second, size_t second_size,
                            uint8_t *sum, size_t sum_size) {
    job j;
    return complete(launch_add(&j, core, first, first_size, second, second_size, sum, sum_size));
}

static coxrower_error collect_kummer_point(job *j) {
    return collect_numbers(j, j->image->field_size, KUMMER_COORDINATES);
}

static job *launch_kummer_mul(job *j, coxrower *core, const uint8_t *k, size_t k_size,
                              const uint8_t *point, uint8_t *result, size_t size) {
    operands room;
    scalar_job(j, core, COXROWER_ENTRY_KUMMER_MUL);
    require_buffer(j, point, size, KUMMER_COORDINATES * j->image->field_size);
    expect_bytes(j, result, size, KUMMER_COORDINATES * j->image->field_size);
    gather(j, &room);
    put_scalar(j, k, k_size);
    put_numbers(j, point, j->image->field_size, KUMMER_COORDINATES);
    put_blinding(j);
    return spare(spare(launch(j, collect_kummer_point), k, k_size), point, size);
}

coxrower_error coxrower_start_kummer_mul(coxrower *core, const uint8_t *k, size_t k_size,
                                         const uint8_t *point, uint8_t *result, size_t size) {
    job j;
    return leave_running(launch_kummer_mul(&j, core, k, k_size, point, result, size));
}

coxrower_error coxrower_kummer_mul(coxrower *core, const uint8_t *k, size_t k_size,
                                   const uint8_t *point, uint8_t *result, size_t size) {
    job j;
    return complete(launch_kummer_mul(&j, core, k, k_size, point, result, size));
}
