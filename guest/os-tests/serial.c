/* serial.device. It sends "Hello, world" and then a line of 96 dots. */
#include "requests.h"

enum { QUERY = 9, BREAK, SETPARAMS, BAUD = 60, BREAK_TIME = 64, WRITE_LEN = 77, SER_FLAGS = 79, STATUS = 80 };
enum { QUEUEDBRK = 8, SHARED = 0x20, DEV_BUSY = 1, BAUD_MISMATCH, INV_PARAM = 5, WROTE_BREAK = 0x200 };

static u32 request(u8 flags)
{
    u32 io = EXEC(-654, .a0 = EXEC(-666), .d0 = 82);
    B(io, SER_FLAGS) = flags;
    return io;
}

void test(void)
{
    u32 io = request(0), other = request(SHARED), misc = EXEC(-498, .a1 = "misc.resource");
    EQUAL(OpenDevice("serial.device", 0, io), 0);
    EQUAL(L(io, BAUD), 9600);
    EQUAL(OpenDevice("serial.device", 0, other), DEV_BUSY);
    TEXT(CALL(misc, -6, .d0 = 0, .a1 = "ours"), "serial.device");
    EQUAL(DoIO(order(io, CMD_WRITE, 0, -1, "Hello, ")), 0);
    EQUAL(L(io, ACTUAL), 7);
    CloseDevice(io);
    EQUAL(CALL(misc, -6, .d0 = 0, .a1 = "ours"), 0);
    EQUAL(OpenDevice("serial.device", 0, other), DEV_BUSY);
    CALL(misc, -12, .d0 = 0);

    B(io, SER_FLAGS) = SHARED;
    CHECK(!OpenDevice("serial.device", 0, io) && !OpenDevice("serial.device", 0, other));
    char bytes[96];
    SendIO(order(other, CMD_READ, 0, 1, bytes));
    DoIO(order(io, CMD_WRITE, 0, 6, "world\nunsent"));
    EQUAL(DoIO(order(io, SETPARAMS, 0, 0, 0)), DEV_BUSY);
    CHECK(!CheckIO(other));
    AbortIO(other);
    EQUAL(WaitIO(other), ABORTED);

    L(io, BAUD) = 50;
    EQUAL(DoIO(io), BAUD_MISMATCH);
    L(io, BAUD) = 4800, L(io, BREAK_TIME) = 100000, B(io, WRITE_LEN) = 9;
    EQUAL(DoIO(io), INV_PARAM);
    B(io, WRITE_LEN) = 8;
    EQUAL(DoIO(io), 0);

    B(io, SER_FLAGS) |= QUEUEDBRK;
    SendIO(order(io, BREAK, 0, 0, 0));
    CHECK(W(CUSTOM, 0x10) & 0x800);
    CHECK(!WaitIO(io) && !(W(CUSTOM, 0x10) & 0x800));
    DoIO(order(io, QUERY, 0, 0, 0));
    EQUAL(W(io, STATUS) & 0xffc0, WROTE_BREAK);
    EQUAL(L(io, ACTUAL), 0);

    /* 96 characters of ten bits take a fifth of a second. */
    for (int i = 0; i < 96; i++)
        bytes[i] = '.';
    u32 before = frames();
    DoIO(order(io, CMD_WRITE, 0, 96, bytes));
    BETWEEN(frames() - before, 9, 13);
    CloseDevice(other);
    CloseDevice(io);
}
