/* ---- A job that runs on after the call that started it, and keeps its claim ---- */

static coxrower_error leave_running(job *j) {
    if (failed(j)) return settle(j);
    j->core->job = *j;
    return COXROWER_OK;
}

static int has_job(const coxrower *core) { return is_attached(core) && core->job.collect; }

static void silence(coxrower *core) {
    if (core->job.is.notifying) write_word(core, COXROWER_REG_INTERRUPT_ENABLE, 0);
    core->job.is.notifying = 0;
}

/* The job moves out, since the next one may start as soon as this one has released the core. */
static job *resume(job *j, coxrower *core) {
    silence(core);
    *j = core->job;
    core->job.collect = NULL;
    return j;
}

coxrower_error coxrower_notify(coxrower *core) {
    if (!has_job(core)) return COXROWER_BAD_ARGUMENT;
    core->job.is.notifying = 1; /* first, as the handler may run at once */
    write_word(core, COXROWER_REG_INTERRUPT_ENABLE, 1);
    return COXROWER_OK;
}

coxrower_error coxrower_poll(coxrower *core) {
    if (!has_job(core)) return COXROWER_BAD_ARGUMENT;
    if (status_has(core, COXROWER_STATUS_BUSY)) return COXROWER_BUSY;
    silence(core);
    return COXROWER_OK;
}

coxrower_error coxrower_finish(coxrower *core) {
    job j;
    return has_job(core) ? complete(resume(&j, core)) : COXROWER_BAD_ARGUMENT;
}

coxrower_error coxrower_abort(coxrower *core) {
    job j;
    if (has_job(core)) {
        fail(resume(&j, core), COXROWER_INTERRUPTED);
        settle(&j);
    }
    new_job(&j, core);
    if (claim(&j)) {
        wipe_core(&j);
        fail(&j, await_ready(core));
    }
    return release(&j);
}
