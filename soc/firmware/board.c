/* SPDX-License-Identifier: Apache-2.0 */
#include "board.h"

#include "memory_map.h"

#define AT(address) (*(volatile uint32_t *)(address))

#define MACHINE_EXTERNAL_INTERRUPT (1u << 11)
#define INTERRUPTS_ON (1u << 3)
#define VEXRISCV_INTERRUPT_MASK "0xBC0"

static uint32_t read_core(void *context, uint32_t offset) {
    (void)context;
    return AT(COXROWER_BASE + offset);
}

static void write_core(void *context, uint32_t offset, uint32_t value) {
    (void)context;
    AT(COXROWER_BASE + offset) = value;
}

static int draw(void *context, uint8_t *bytes, size_t size) {
    uint8_t *const end = bytes + size;
    (void)context;
    if (((uintptr_t)bytes | size) % 4 == 0)
        for (; bytes != end; bytes += 4) AT(bytes) = AT(BENCH_RANDOM);
    else
        while (bytes != end) *bytes++ = (uint8_t)AT(BENCH_RANDOM);
    return 0;
}

const coxrower_platform board_platform = {.read = read_core, .write = write_core, .random = draw};

uint32_t board_cycles(void) { return AT(BENCH_CYCLES); }

void board_print(const char *text) {
    for (; *text; text++) {
        while (AT(UART_TXFULL)) {}
        AT(UART_RXTX) = (uint8_t)*text;
    }
}

void board_print_number(uint32_t number, size_t width) {
    char digits[11] = {0}, *first = digits + 10;
    do *--first = (char)('0' + number % 10);
    while (number /= 10);
    for (size_t length = (size_t)(digits + 10 - first); length < width; length++) board_print(" ");
    board_print(first);
}

static void (*interrupt_handler)(void);

void board_on_interrupt(void (*handler)(void)) {
    interrupt_handler = handler;
    __asm__ volatile("csrw " VEXRISCV_INTERRUPT_MASK ", %0" ::"r"(1u << COXROWER_INTERRUPT)
                     : "memory");
    __asm__ volatile("csrs mie, %0" ::"r"(MACHINE_EXTERNAL_INTERRUPT));
    __asm__ volatile("csrs mstatus, %0" ::"r"(INTERRUPTS_ON));
}

static void stop(int code) {
    while (!AT(UART_TXEMPTY)) {}
    for (;;) AT(BENCH_STOP) = code != 0;
}

__attribute__((interrupt, aligned(4))) static void trap(void) {
    int32_t cause;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    if (cause < 0) {
        interrupt_handler();
        return;
    }
    board_print("the CPU has trapped, with the cause ");
    board_print_number((uint32_t)cause, 0);
    board_print("\n");
    stop(1);
}

/* All that the driver needs of a C library. */

void *memcpy(void *to, const void *from, size_t size) {
    size_t done = 0;
    if (((uintptr_t)to | (uintptr_t)from) % 4 == 0)
        for (; done + 4 <= size; done += 4) AT((char *)to + done) = AT((const char *)from + done);
    for (; done < size; done++) ((volatile char *)to)[done] = ((const char *)from)[done];
    return to;
}

void *memset(void *to, int byte, size_t size) {
    size_t done = 0;
    if ((uintptr_t)to % 4 == 0)
        for (; done + 4 <= size; done += 4) AT((char *)to + done) = 0x01010101u * (uint8_t)byte;
    for (; done < size; done++) ((volatile char *)to)[done] = (char)byte;
    return to;
}

/* From link.ld. */
extern char data_in_rom[], data_start[], data_end[], zeros_end[];

int main(void);

__attribute__((used)) static void start(void) {
    __asm__ volatile("csrw mtvec, %0" ::"r"(trap));
    memcpy(data_start, data_in_rom, (size_t)(data_end - data_start));
    memset(data_end, 0, (size_t)(zeros_end - data_end));
    stop(main());
}

__attribute__((naked, section(".reset"))) void reset(void) {
    __asm__ volatile("la sp, stack_top\n j start");
}
