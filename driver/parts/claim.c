/* ---- A call's hold on the core. After its first error, each step of a job does nothing. ---- */

typedef coxrower_job job;

INLINE int failed(const job *j) { return RARELY(j->error) != 0; }

INLINE void fail(job *j, coxrower_error error) {
    if (RARELY(error) && !j->error) j->error = error;
}

INLINE void require(job *j, int holds, coxrower_error otherwise) {
    if (RARELY(!holds)) fail(j, otherwise);
}

/* Copying or clearing a whole job costs a small CPU hundreds of cycles, so this fills one in. */
INLINE void clear_job(job *j, coxrower *core) {
    j->core = core;
    j->error = COXROWER_OK;
    j->is = (coxrower_progress){0};
    j->output = j->drawn = NULL;
    j->output_size = j->drawn_size = 0;
}

/* One that needs no image. */
ASIDE void new_job(job *j, coxrower *core) {
    static const coxrower_image no_image = {0};
    static const coxrower_details no_details = {0};
    clear_job(j, core);
    j->image = &no_image;
    j->details = &no_details;
    j->curve = j->words = j->entry = j->sent = j->status = 0;
    if (!is_attached(core)) j->error = COXROWER_BAD_ARGUMENT;
    else if (core->job.collect) j->error = COXROWER_BUSY;
}

INLINE int has_core(const job *j) { return read_word(j->core, COXROWER_REG_OWNER) == j->token; }

/* The core takes the first claim that reaches it, so the CPU needs no atomic instruction. Threads
 * have stacks of their own, and one thread's structures have addresses of their own. */
INLINE int claim(job *j) {
    if (failed(j) || RARELY(j->is.claimed)) return !j->error;
    j->token = (uint32_t)((uintptr_t)j + 0x10001 * (uintptr_t)j->core) | 1;
    require(j, !read_word(j->core, COXROWER_REG_OWNER), COXROWER_BUSY);
    if (failed(j)) return 0;
    write_word(j->core, COXROWER_REG_OWNER, j->token);
    require(j, has_core(j), COXROWER_BUSY);
    if (failed(j)) return 0;
    j->writes = read_word(j->core, COXROWER_REG_WRITE_COUNT);
    return j->is.claimed = 1;
}

/* A claim binds only those who ask, and coxrower_init breaks it. The count misses no one. */
INLINE int has_only_our_writes(const job *j) {
    return !((read_word(j->core, COXROWER_REG_WRITE_COUNT) - j->writes) & COXROWER_COUNTER_MASK);
}

static void wipe_core(job *j) {
    write_word(j->core, COXROWER_REG_CONTROL, COXROWER_CONTROL_ABORT | COXROWER_CONTROL_FORGIVE);
    j->writes++;
}

/* Leaves nothing of a job in the core. The next one waits for the wipe to end. A call that has
 * lost the core to another leaves it alone. */
INLINE coxrower_error release(job *j) {
    const uint32_t abort = j->is.opened ? COXROWER_CONTROL_ABORT : 0;
    if (RARELY(!j->is.claimed)) return j->error;
    if (!failed(j) || has_core(j) || !read_word(j->core, COXROWER_REG_OWNER))
        write_word(j->core, COXROWER_REG_CONTROL, abort | COXROWER_CONTROL_DISOWN);
    return j->error;
}

/* A call that finds the core busy is tried again, so its zeros must not fall on its own input. */
INLINE job *spare(job *j, const uint8_t *input, size_t size) {
    if (RARELY(j->error == COXROWER_BUSY) && overlap(j->output, j->output_size, input, size))
        j->output_size = 0;
    return j;
}
