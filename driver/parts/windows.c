/* ---- Inputs and results that may be longer than the bus shows at once ---- */

/* A command or an abort shows the first window again. */
static void show_window(job *j, uint32_t window) {
    if (j->error) return;
    write_word(j->core, COXROWER_REG_WINDOW, window);
    j->writes++;
}

/* Leaves the first window in place. */
static uint32_t take_any_word(job *j, uint32_t word) {
    const uint32_t window = word / COXROWER_RESULT_WORDS;
    uint32_t value;
    if (window) show_window(j, window);
    value = take_word(j, 0, word % COXROWER_RESULT_WORDS);
    if (window) show_window(j, 0);
    return value;
}

/* All of a job's inputs, from whole operands. */
static void put_operands(job *j, const uint8_t *bytes, size_t size) {
    const size_t each = 4 * (size_t)j->image->operand_words;
    uint32_t word = 0;
    for (size_t start = 0; start < size && proceed(j); start += each) {
        for (size_t left = each; left; left -= 4, word++, j->writes++) {
            const uint32_t place = word % COXROWER_INPUT_WORDS;
            if (word && !place) show_window(j, word / COXROWER_INPUT_WORDS);
            write_word(j->core, COXROWER_REG_INPUTS + 4 * place,
                       big_endian_word(bytes + start + left - 4));
        }
    }
}

/* All of a job's outputs, as whole operands. */
static void take_operands(job *j, uint8_t *bytes, size_t size) {
    const size_t each = 4 * (size_t)j->image->operand_words;
    uint32_t word = 0;
    for (size_t start = 0; start < size && !j->error; start += each) {
        for (size_t left = each; left; word++) {
            const uint32_t place = word % COXROWER_RESULT_WORDS;
            uint32_t value;
            if (word && !place) show_window(j, word / COXROWER_RESULT_WORDS);
            value = read_word(j->core, COXROWER_REG_RESULTS + 4 * place);
            for (int i = 0; i < 4; i++, value >>= 8) bytes[start + --left] = (uint8_t)value;
        }
    }
}
