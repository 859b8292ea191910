/* ---- Formulas of the user's own ---- */

/* Counts without dividing, which a small CPU may lack. They must be whole, and fit the window. */
static unsigned operands_in(job *j, const uint8_t *bytes, size_t size, size_t window_words) {
    const size_t each = 4 * (size_t)j->image->operand_words;
    unsigned count = 0;
    if ((size && !bytes) || size > 4 * window_words) fail(j, COXROWER_BAD_ARGUMENT);
    for (; !j->error && size >= each; size -= each) count++;
    if (size) fail(j, COXROWER_BAD_ARGUMENT);
    return count;
}

static coxrower_error collect_formula(job *j) {
    const unsigned count = operands_in(j, j->output, j->output_size, COXROWER_RESULT_WORDS);
    fail(j, outcome_of(j, 0));
    fail(j, outcome_of(j, 1));
    return collect_numbers(j, 4 * (size_t)j->image->operand_words, count);
}

static job *launch_formula(job *j, coxrower *core, uint32_t name, const uint8_t *inputs,
                           size_t inputs_size, uint8_t *outputs, size_t outputs_size) {
    const coxrower_operation declared = named_job(j, core, name);
    const unsigned given = operands_in(j, inputs, inputs_size, COXROWER_INPUT_WORDS);
    const unsigned wanted = operands_in(j, outputs, outputs_size, COXROWER_RESULT_WORDS);
    expect_bytes(j, outputs, outputs_size, outputs_size);
    /* Every formula has an output, so a stored image that counts none does not tell. */
    if (declared.outputs && (given != declared.inputs || wanted != declared.outputs))
        fail(j, COXROWER_BAD_ARGUMENT);
    put_numbers(j, inputs, 4 * (size_t)j->image->operand_words, given);
    return spare(launch(j, collect_formula), inputs, inputs_size);
}

coxrower_error coxrower_start_run(coxrower *core, const char *name, const uint8_t *inputs,
                                  size_t inputs_size, uint8_t *outputs, size_t outputs_size) {
    job j;
    return leave_running(launch_formula(&j, name ? core : NULL, name_checksum(name), inputs,
                                        inputs_size, outputs, outputs_size));
}

coxrower_error coxrower_run(coxrower *core, const char *name, const uint8_t *inputs,
                            size_t inputs_size, uint8_t *outputs, size_t outputs_size) {
    job j;
    return complete(launch_formula(&j, name ? core : NULL, name_checksum(name), inputs,
                                   inputs_size, outputs, outputs_size));
}

coxrower_error coxrower_start_formula(coxrower *core, const uint8_t *inputs, size_t inputs_size,
                                      uint8_t *outputs, size_t outputs_size) {
    job j;
    return leave_running(launch_formula(&j, core, COXROWER_NAME_FORMULA, inputs, inputs_size,
                                        outputs, outputs_size));
}

coxrower_error coxrower_formula(coxrower *core, const uint8_t *inputs, size_t inputs_size,
                                uint8_t *outputs, size_t outputs_size) {
    job j;
    return complete(launch_formula(&j, core, COXROWER_NAME_FORMULA, inputs, inputs_size, outputs,
                                   outputs_size));
}
