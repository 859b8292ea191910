/* ---- Operations whose numbers the image assigns, and which IDENTIFY lists by name ---- */

/* CRC-32, a bit at a time, as names are short. */
static uint32_t name_checksum(const char *name) {
    uint32_t crc = UINT32_MAX;
    while (name && *name) {
        crc ^= (uint8_t)*name++;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? UINT32_C(0xEDB88320) : 0);
    }
    return ~crc;
}

/* From the answer of the IDENTIFY that opens the job, so it comes before the job's first run. */
static coxrower_operation look_up(job *j, uint32_t name) {
    const coxrower_details *const details = proceed(j) ? &j->core->details[j->curve] : NULL;
    coxrower_operation found = {0};
    for (uint32_t i = 0; details && i < details->listed; i++) {
        const uint32_t word = details->list_start + i * COXROWER_LISTED_WORDS;
        if (take_any_word(j, word + COXROWER_LISTED_NAME) == name) {
            const uint32_t counts = take_any_word(j, word + COXROWER_LISTED_COUNTS);
            found.number = COXROWER_FIRST_ASSIGNED + i;
            found.outputs = counts >> COXROWER_LISTED_OUTPUTS_SHIFT;
            found.inputs = counts - (found.outputs << COXROWER_LISTED_OUTPUTS_SHIFT);
            return found;
        }
    }
    confirm(j); /* an abort from elsewhere also hides a name */
    fail(j, COXROWER_UNSUPPORTED);
    return found;
}

/* As image_job, for a name's checksum. `formula` has a number, and its counts have words, of
 * their own. */
static coxrower_operation named_job(job *j, coxrower *core, uint32_t name) {
    coxrower_operation found = {0};
    if (name == COXROWER_NAME_FORMULA) {
        image_job(j, core, COXROWER_ENTRY_FORMULA);
        if (j->error) return found;
        found.number = COXROWER_ENTRY_FORMULA;
        found.inputs = core->details[j->curve].formula_inputs;
        found.outputs = core->details[j->curve].formula_outputs;
    } else {
        image_job(j, core, COXROWER_ENTRY_IDENTIFY);
        found = look_up(j, name);
        j->entry = found.number;
    }
    return found;
}

coxrower_error coxrower_find(coxrower *core, const char *name, coxrower_operation *operation) {
    job j;
    coxrower_operation found;
    if (operation) *operation = (coxrower_operation){0};
    if (!name || !operation) return COXROWER_BAD_ARGUMENT;
    found = named_job(&j, core, name_checksum(name));
    proceed(&j);
    if (!conclude(&j)) *operation = found;
    return j.error;
}
