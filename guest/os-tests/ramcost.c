/* RAM: and ramdrive.device cost memory, and a unit's blocks and files are two views of one disk. It needs RAD: mounted
   with the geometry of a floppy disk. */
#include "requests.h"

enum { OLDFILE = 1005, NEWFILE = 1006, DISK_FULL = 221, FLOPPY = 880 << 10, ROOT_BLOCK = 880 * 512 };
#define Open(name, mode) DOS(-30, .d1 = name, .d2 = mode)
#define Close(file) DOS(-36, .d1 = file)
#define Write(file, data, length) DOS(-48, .d1 = file, .d2 = data, .d3 = length)
#define DeleteFile(name) DOS(-72, .d1 = name)

static char block[512] ALIGNED;

static void ram_disk(void)
{
    u32 before = AvailMem(0), file = Open("RAM:Big", NEWFILE);
    EQUAL(Write(file, 0x1000, 100000), 100000);
    BETWEEN(before - AvailMem(0), 100000, 103000);
    EQUAL(DOS(-456, .d1 = file, .d2 = before, .d3 = -1), -1);
    EQUAL(IoErr(), DISK_FULL);
    EQUAL(DOS(-456, .d1 = file, .d2 = before - 50000, .d3 = -1), before - 50000);
    DOS(-66, .d1 = file, .d2 = 0, .d3 = 1);
    while (Write(file, 0x1000, 4000) == 4000) {}
    EQUAL(IoErr(), DISK_FULL);
    BETWEEN(AvailMem(0), 0, 48000);
    Close(file);
    CHECK(DeleteFile("RAM:Big"));
    EQUAL(AvailMem(0), before);
}

static void ram_drive(void)
{
    u32 before = AvailMem(0), file = Open("RAD:Note", NEWFILE);
    BETWEEN(before - AvailMem(0), FLOPPY, FLOPPY + 4000);
    Write(file, "kept", 5);
    Close(file);

    EQUAL(OpenDevice("ramdrive.device", 7, new_request()), OPENFAIL);
    u32 io = opened("ramdrive.device", 0), copy = AllocMem(FLOPPY, 0);
    EQUAL(DoIO(order(io, CMD_READ, 0, FLOPPY, copy)), 0);
    EQUAL(L(copy, 0), 0x444f5300);
    EQUAL(L(copy, ROOT_BLOCK + 508), 1);
    EQUAL(DoIO(order(io, CMD_READ, FLOPPY, 512, (u32)block)), BADLENGTH);
    EQUAL(DoIO(order(io, 22, 0, 32, (u32)block)), 0);
    EQUAL(L(block, 4), 1760);

    CHECK(DeleteFile("RAD:Note"));
    EQUAL(DoIO(order(io, CMD_WRITE, 0, FLOPPY, copy)), 0);
    EQUAL(DoIO(order(io, CMD_UPDATE, 0, 0, 0)), 0);
    file = Open("RAD:Note", OLDFILE);
    EQUAL(DOS(-42, .d1 = file, .d2 = block, .d3 = 512), 5);
    TEXT(block, "kept");
    Close(file);

    TEXT(CALL(L(io, DEVICE), -42), "RAD");
    EQUAL(Open("RAD:Note", OLDFILE), 0);
    CloseDevice(io);
}

void test(void)
{
    ram_disk();
    ram_drive();
}
