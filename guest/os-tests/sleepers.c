/* The program behind the busy sample states. It puts a process to sleep in each of many OS calls, keeps the Blitter,
   Paula and a drive at work for five seconds, and then checks that every call ends as it should. */
#include "requests.h"
#include "screens.h"

enum { GO = 1 << 15, USER_DATA = 88, ALLOC_MEM = -198, MAKE_LIBRARY = -84, INIT_RESIDENT = -102, LOAD_SEG = -150 };
enum { NP_Entry = 0x800003eb, NP_Priority = 0x800003f5, NP_ExitCode = 0x80000400, OLD = 1005, NEW, BUSY_FRAMES = 250 };
#define Open(name, mode) DOS(-30, .d1 = name, .d2 = mode)
#define Close(file) DOS(-36, .d1 = file)
#define Read(file, to, size) DOS(-42, .d1 = file, .d2 = to, .d3 = size)
#define PutMsg(port, message) EXEC(-366, .a0 = port, .a1 = message)
#define LAYERS(...) CALL(layers, __VA_ARGS__)

static u32 layers, screen, window, port, mailbox, semaphore[12], semaphores[4], record;
static volatile u32 awake, finished, exit_code_calls;

/* Sleeps until the five seconds are over. `napping` does so for the OS, and leaves every register as it was. */
void nap(void)
{
    while (!awake)
        Wait(GO);
}
extern char napping[], stay[], answer_0[], answer_7[], open_unit[], gate_entry[], take_character[];
asm(".text\nnapping: movem.l %d0-%d1/%a0-%a1,-(%sp); jsr nap; movem.l (%sp)+,%d0-%d1/%a0-%a1; rts\n"
    "answer_0: bsr napping; stay: moveq #0,%d0; rts\n"
    "answer_7: bsr napping; moveq #7,%d0; rts\n"
    "open_unit: bsr napping; clr.b 31(%a1); rts\n"
    "take_character: bsr napping; move.b %d0,(%a3)+; rts\n"
    "gate_entry: movem.l %d0-%d1/%a0-%a1,-(%sp); move.l 20(%sp),-(%sp); jsr gate; addq.l #4,%sp\n"
    "movem.l (%sp)+,%d0-%d1/%a0-%a1; move.l (%sp)+,(%sp); rts");

/* A patch that makes a process nap in the function whose LVO is in its tc_UserData. */
void gate(u32 lvo)
{
    if (L(FindTask(0), USER_DATA) == lvo)
        nap();
}

static void fit_gate(u32 library, int lvo)
{
    /* pea lvo.w; jsr gate_entry; jmp old */
    u32 code = AllocMem(16, 0);
    W(code, 0) = 0x4878, W(code, 2) = lvo, W(code, 4) = 0x4eb9, L(code, 6) = gate_entry;
    W(code, 10) = 0x4ef9, L(code, 12) = L(library, lvo + 2);
    EXEC(-420, .a1 = library, .a0 = lvo, .d0 = code);
}
#define GATED(lvo) (L(FindTask(0), USER_DATA) = (lvo))

static u32 napping_module(const char *name, int add_lvo, u32 open)
{
    u32 base = EXEC(MAKE_LIBRARY, .a0 = ((u32[]){open, napping, stay, stay, napping, answer_7, -1}), .d0 = 34);
    L(base, 10) = name;
    EXEC(add_lvo, .a1 = base);
    return base;
}

static u32 request(u32 device)
{
    u32 io = EXEC(-654, .a0 = EXEC(-666), .d0 = 68);
    L(io, DEVICE) = device;
    return io;
}

static const u32 vectors[] = {stay, stay, stay, stay, -1};
static u32 resident(const char *name, u32 flags, u32 init)
{
    u32 tag = AllocMem(26 + 16, MEMF_CLEAR);
    B(tag, 10) = flags, B(tag, 12) = 9, L(tag, 14) = name, L(tag, 22) = flags ? tag + 26 : init;
    L(tag, 26) = 34, L(tag, 30) = vectors, L(tag, 38) = init;
    return tag;
}

static void in_exec(u32 number)
{
    static u32 library, device;
    char text[8];
    u32 io, pool;
    switch (number) {
    case 0:
        library = napping_module("nap.library", -396, answer_7), device = napping_module("nap.device", -432, open_unit);
        EQUAL(Wait(GO), GO);
        break;
    case 1: port = EXEC(-666), EQUAL(WaitPort(port), mailbox); break;
    case 2:
        EQUAL(OpenDevice("timer.device", 0, io = request(0)), 0);
        EQUAL(DoIO((W(io, COMMAND) = 9, L(io, 32) = 5, L(io, 36) = 0, io)), 0);
        break;
    case 3: EXEC(-564, .a0 = semaphore), EQUAL(semaphore[10], FindTask(0)), EXEC(-570, .a0 = semaphore); break;
    case 4: EXEC(-582, .a0 = semaphores), EQUAL(semaphore[10], FindTask(0)), EXEC(-588, .a0 = semaphores); break;
    case 5: EXEC(-522, .a0 = "%ld!", .a1 = (u32[]){42}, .a2 = take_character, .a3 = text), TEXT(text, "42!"); break;
    case 6: GATED(ALLOC_MEM), EQUAL(L(EXEC(-684, .d0 = 100), -4), 104); break;
    case 7: GATED(ALLOC_MEM), EQUAL(L(EXEC(-222, .a0 = ((u32[]){0, 0, 0, 1, 0, 24})), 20), 24); break;
    case 8: pool = EXEC(-696, .d1 = 512, .d2 = 256), GATED(ALLOC_MEM), CHECK(EXEC(-708, .a0 = pool, .d0 = 8)); break;
    case 9: GATED(ALLOC_MEM), EQUAL(W(EXEC(MAKE_LIBRARY, .a0 = vectors, .d0 = 40), 18), 40); break;
    case 10: EQUAL(EXEC(INIT_RESIDENT, .a1 = resident("a.library", 0, answer_7)), 7); break;
    case 11: TEXT(L(EXEC(INIT_RESIDENT, .a1 = resident("b.library", 128, napping)), 10), "b.library"); break;
    case 12: GATED(MAKE_LIBRARY), TEXT(L(EXEC(INIT_RESIDENT, .a1 = resident("c.library", 128, 0)), 10), "c.library"); break;
    case 13: EQUAL(OpenLibrary("nap.library", 0), 7); break;
    case 14: CloseLibrary(library); break;
    case 15: EQUAL(OpenDevice("nap.device", 0, request(0)), 0); break;
    case 16: SendIO(request(device)); break;
    case 17: EQUAL(AbortIO(request(device)), 7); break;
    case 18: GATED(LOAD_SEG), CHECK(OpenLibrary("inner.library", 0)); break;
    case 19: GATED(INIT_RESIDENT), EQUAL(OpenDevice("sample.device", 0, request(0)), 0); break;
    case 20:
        L(FindTask(0), 42) = napping;
        EXEC(-312, .d0 = 1 << 20, .d1 = 1 << 20), Signal(FindTask(0), 1 << 20);
        break;
    case 21:
        EXEC(-774, .a1 = io = new_interrupt(0, answer_0, 0));
        EQUAL(AllocMem(16 << 20, 0), 0);
        EXEC(-780, .a1 = io);
        break;
    }
}

static void in_dos(u32 number)
{
    u32 buffer[32], control;
    switch (number) {
    case 0: Delay(BUSY_FRAMES); break;
    case 1: CHECK(DOS(-654, .d1 = 5)), DOS(-660, .d1 = 5); break;
    case 2: CHECK(DOS(-270, .d1 = Open("RAM:kept", OLD), .d3 = 4, .d5 = 2 * BUSY_FRAMES)); break;
    case 3: EQUAL(DOS(-240, .d1 = mailbox, .d2 = 2000), 7); break;
    case 4:
        control = DOS(-228, .d1 = 1), L(control, 12) = ((u32[]){0, 0, answer_7});
        DOS(-432, .d1 = DOS(-84, .d1 = "RRD:", .d2 = -2), .d2 = buffer, .d3 = sizeof buffer, .d4 = 1, .d5 = control);
        TEXT(buffer[1], "kept");
        break;
    case 5: EQUAL(DOS(-606, .d1 = "Wait 5"), 0); break;
    case 6: CHECK(DOS(-222, .d1 = "Echo >NIL: \"`Wait 5`\"")); break;
    }
}

static void in_graphics(u32 number)
{
    u32 key = 0;
    switch (number) {
    case 0: while (!awake) WaitTOF(); break;
    case 1: GATED(ALLOC_MEM), CHECK(GFX(-492, .d0 = 32, .d1 = 4)); break;
    case 2: GATED(ALLOC_MEM), CHECK(INT(-396, .a0 = &key, .d0 = 12)), EQUAL(L(key, 4), 12); break;
    case 3: fill(L(window, 50), 3, 20, 40, 60, 50), EQUAL(GFX(-318, .a1 = L(window, 50), .d0 = 60, .d1 = 50), 3); break;
    case 4: LAYERS(-96, .a1 = L(window, 124)), LAYERS(-102, .a0 = L(window, 124)); break;
    case 5: LAYERS(-108, .a0 = screen + 224), LAYERS(-114, .a0 = screen + 224); break;
    case 6: GFX(-456), GFX(-462); break;
    }
}

enum { EXEC_SLEEPERS = 22, DOS_SLEEPERS = 7, SLEEPERS = EXEC_SLEEPERS + DOS_SLEEPERS + 7 };
static u32 processes[SLEEPERS + 1], started;

static void sleeper(void)
{
    u32 number = started++;
    if (number < EXEC_SLEEPERS)
        in_exec(number);
    else if (number < EXEC_SLEEPERS + DOS_SLEEPERS)
        in_dos(number - EXEC_SLEEPERS);
    else
        in_graphics(number - EXEC_SLEEPERS - DOS_SLEEPERS);
    processes[number] = 0, finished++;
}

static void exit_code(void)
{
    nap();
    exit_code_calls++;
}

static void spawn_up_to(u32 count)
{
    while (started < count) {
        u32 number = started;
        processes[number] = DOS(-498, .d1 = TAGS(NP_Entry, sleeper, NP_Priority, 1));
    }
}

static void nothing(void) {}

static void write_file(const char *name)
{
    u32 file = Open(name, NEW);
    DOS(-48, .d1 = file, .d2 = name, .d3 = 9);
    Close(file);
}

static void check_file(const char *name)
{
    char text[12];
    u32 file = Open(name, OLD);
    EQUAL(Read(file, text, sizeof text), 9);
    TEXT(text, name);
    Close(file);
}

/* Writes two letters in the window, and gives a sum of their pixels. */
static u32 lettering(u32 top)
{
    u32 rast_port = L(window, 50), sum = 0;
    GFX(-342, .a1 = rast_port, .d0 = 1), GFX(-240, .a1 = rast_port, .d0 = 100, .d1 = top + 6);
    GFX(-60, .a1 = rast_port, .a0 = "Az", .d0 = 2);
    for (u32 pixel = 0; pixel < 128; pixel++)
        sum = (sum << 1 | sum >> 31) + GFX(-318, .a1 = rast_port, .d0 = 100 + (pixel & 15), .d1 = top + (pixel >> 4));
    return sum;
}

/* A square wave on the left, for ever. */
static void start_tone(void)
{
    u32 io = request(0), wave = AllocMem(4, MEMF_CHIP);
    L(io, 34) = "\1", L(io, 38) = 1, L(wave, 0) = 0x4040c0c0;
    EQUAL(OpenDevice("audio.device", 0, io), 0);
    W(io, COMMAND) = CMD_WRITE, B(io, FLAGS) = 16, L(io, 34) = wave, L(io, 38) = 4, W(io, 42) = 2000, W(io, 44) = 64;
    BeginIO(io);
}

/* Inverts a block again and again, in blits that each take more than a frame. */
static void blit_until(u32 end)
{
    enum { WORDS = 64 * 512 };
    u16 *block = AllocMem(2 * WORDS, MEMF_CHIP | MEMF_CLEAR), expected = 0, wrong = 0;
    for (; frames() < end; expected = ~expected) {
        L(CUSTOM, 0x40) = 0x0f0f0000, L(CUSTOM, 0x44) = -1, L(CUSTOM, 0x60) = L(CUSTOM, 0x64) = 0;
        L(CUSTOM, 0x48) = L(CUSTOM, 0x4c) = L(CUSTOM, 0x50) = L(CUSTOM, 0x54) = block;
        W(CUSTOM, 0x58) = 512 << 6;
        GFX(-228);
    }
    for (u32 word = 0; word < WORDS; word++)
        wrong |= block[word] ^ expected;
    EQUAL(wrong, 0);
}

void test(void)
{
    open_libraries();
    layers = OpenLibrary("layers.library", 39);
    write_file("RAM:kept"), write_file("RRD:kept");
    screen = OpenScreenTags(SA_Depth, 2, SA_DisplayID, 0, SA_Title, "Sleepers");
    window = OpenWindowTags(WA_CustomScreen, screen, WA_Top, 20, WA_Width, 200, WA_Height, 80, WA_Title, "Window",
                            WA_Flags, ACTIVATE | 15, WA_IDCMP, 0x408);
    u32 letters = lettering(20), drive = request(0), is_cd = FindName(SysBase + 350, "cd.device");
    fit_gate(SysBase, ALLOC_MEM), fit_gate(SysBase, MAKE_LIBRARY), fit_gate(SysBase, INIT_RESIDENT);
    fit_gate(DOSBase, LOAD_SEG);

    mailbox = EXEC(-666);
    EXEC(-558, .a0 = semaphore), new_list(semaphores), EXEC(-246, .a0 = semaphores, .a1 = semaphore);
    EXEC(-564, .a0 = semaphore);
    CHECK(DOS(-270, .d1 = record = Open("RAM:kept", OLD), .d3 = 4));
    spawn_up_to(EXEC_SLEEPERS);
    /* Two of them look for a file first. */
    Delay(75);
    DOS(-654, .d1 = 6);
    spawn_up_to(EXEC_SLEEPERS + DOS_SLEEPERS);
    processes[SLEEPERS] = DOS(-498, .d1 = TAGS(NP_Entry, nothing, NP_Priority, 1, NP_ExitCode, exit_code));
    LAYERS(-96, .a1 = L(window, 124)), GFX(-456);
    spawn_up_to(SLEEPERS);

    start_tone();
    EQUAL(OpenDevice(is_cd ? "cd.device" : "trackdisk.device", 0, drive), 0);
    SendIO(is_cd ? order(drive, 37, 2, 1, 0) : order(drive, CMD_READ, 0, 20 * 5632, AllocMem(20 * 5632, 0)));
    blit_until(frames() + BUSY_FRAMES);
    EQUAL(WaitIO(drive), 0);

    Forbid();
    awake = 1;
    GFX(-462), LAYERS(-102, .a0 = L(window, 124)), DOS(-660, .d1 = 6), EXEC(-570, .a0 = semaphore);
    DOS(-282, .d1 = record, .d3 = 4);
    DOS(-258, .d1 = L(GetMsg(mailbox), 10), .d2 = 7);
    PutMsg(port, mailbox);
    for (u32 number = 0; number <= SLEEPERS; number++)
        if (processes[number])
            Signal(processes[number], GO);
    Permit();
    for (u32 end = frames() + 200; finished < SLEEPERS && frames() < end;)
        Delay(1);
    CHECK(finished == SLEEPERS && exit_code_calls == 1);
    check_file("RAM:kept"), check_file("RRD:kept");
    CHECK(DOS(-72, .d1 = "RRD:kept"));
    EQUAL(lettering(30), letters);
    INT(-168, .a0 = window, .d0 = 10, .d1 = 10), INT(-288, .a0 = window, .d0 = 10, .d1 = 10);
    CloseWindow(window);
    CHECK(CloseScreen(screen));
}
