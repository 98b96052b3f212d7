/* iffparse.library, on a stream in memory and on a file. */
#include "check.h"

#define ID(text) ((u32)text[0] << 24 | (u32)text[1] << 16 | text[2] << 8 | text[3])
enum { EOF = -1, EOC = -2, NOSCOPE = -3, READ = -5, WRITE = -6, MANGLED = -8, SYNTAX = -9, NOTIFF = -10, NOHOOK = -11 };
enum { SCAN, STEP, RAWSTEP, ROOT = 1, TOP, PROP, FSEEK = 2, RSEEK = 4, UNKNOWN = -1, RETURN2CLIENT = -12 };

static u32 base, iff, position, length;
static u8 stream[400] ALIGNED, data[400];

#define IFF(offset, ...) CALL(base, offset, .a0 = iff, __VA_ARGS__)
#define FOR(offset, type, id, ...) IFF(offset, .d0 = ID(type), .d1 = ID(id), __VA_ARGS__)
#define OpenIFF(mode) IFF(-36, .d0 = mode)
#define ParseIFF(control) IFF(-42, .d0 = control)
#define CloseIFF() IFF(-48)
#define PushChunk(type, id, size) FOR(-84, type, id, .d2 = size)
#define PopChunk() IFF(-90)
#define WriteBytes(text, size) IFF(-66, .a1 = text, .d0 = size)
#define CurrentChunk() IFF(-174)

/* A hook whose entry calls its h_SubEntry as a C function of the object and the message. */
void hook_entry(void);
asm("hook_entry: move.l %a1,-(%sp); move.l %a2,-(%sp); move.l 12(%a0),%a0; jsr (%a0); addq.l #8,%sp; rts");
#define HOOK(function) {0, 0, hook_entry, function, 0}

static u32 move(u32 handle, u32 message)
{
    u32 command = L(message, 0), size = L(message, 8);
    u8 *bytes = (u8 *)L(message, 4);
    if (command < 2)
        note("IC"[command]);
    else if (command == 4)
        return position += size, !(L(handle, 4) & (FSEEK | RSEEK));
    else if (position + size > length)
        return 1;
    for (; command >= 2 && size--; position++, bytes++)
        command == 2 ? (*bytes = stream[position]) : (stream[position] = *bytes);
    return 0;
}

static u32 handle_chunk(u32 answer, u32 message)
{
    note(L(message, 0) == 5 ? '<' : '>');
    return answer;
}

static u32 purge(u32 item, u32 message)
{
    note(L(message, 0) == 7 ? B(CALL(base, -192, .a0 = item), 0) : '?');
    CALL(base, -204, .a0 = item);
    return 0;
}

static u32 stream_hook[] = HOOK(move), chunk_hook[] = HOOK(handle_chunk), purge_hook[] = HOOK(purge);

/* A list whose shared NAME the second form overrides. */
static const char SAMPLE[] = "LIST\0\0\0\x6aTEST"
                             "PROP\0\0\0\x0eTESTNAME\0\0\0\1a\0"
                             "FORM\0\0\0\x26TESTNOTE\0\0\0\1x\0NOTE\0\0\0\2yzBODY\0\0\0\00512345\0"
                             "FORM\0\0\0\x1aTESTNAME\0\0\0\2bcBODY\0\0\0\0046789";
enum { SAMPLE_SIZE = sizeof SAMPLE - 1 };

static void begin(const char *bytes, u32 size, u32 flags)
{
    for (position = 0; bytes && position < size; position++)
        stream[position] = bytes[position];
    position = 0, length = size, iff = CALL(base, -30);
    IFF(-228, .d0 = flags, .a1 = stream_hook);
    EQUAL(OpenIFF(!bytes), 0);
}

static void end(void)
{
    CloseIFF();
    IFF(-54);
}

static void chunk(u32 id, const char *text, u32 size, u32 promised)
{
    EQUAL(IFF(-84, .d1 = id, .d2 = promised), 0);
    EQUAL(WriteBytes(text, size), size);
    EQUAL(PopChunk(), 0);
}

static void write_sample(void)
{
    EQUAL(PushChunk("TEST", "BODY", 0), NOTIFF);
    EQUAL(PushChunk("TEST", "LIST", UNKNOWN), 0);
    EQUAL(PushChunk("TEST", "BODY", 0), SYNTAX);
    PushChunk("TEST", "PROP", 14);
    chunk(ID("NAME"), "a", 1, UNKNOWN);
    EQUAL(PopChunk(), 0);
    PushChunk("TEST", "FORM", UNKNOWN);
    chunk(ID("NOTE"), "x", 1, 1);
    chunk(ID("NOTE"), "yz", 2, UNKNOWN);
    PushChunk("TEST", "BODY", 5);
    EQUAL(IFF(-78, .a1 = "123456", .d0 = 2, .d1 = 3), 2);
    EQUAL(PopChunk(), MANGLED);
    EQUAL(WriteBytes("567", 3), 1);
    EQUAL(PopChunk() | PopChunk(), 0);
    PushChunk("TEST", "FORM", UNKNOWN);
    chunk(ID("NAME"), "bc", 2, 2);
    chunk(ID("BODY"), "6789", 4, UNKNOWN);
    /* Closing finishes the two chunks that are left. */
    CloseIFF();
}

static void holds_sample(const u8 *bytes, u32 size)
{
    u32 same = 0;
    while (same < size && bytes[same] == (u8)SAMPLE[same])
        same++;
    EQUAL(same, SAMPLE_SIZE);
    EQUAL(size, SAMPLE_SIZE);
}

static void read_sample(void)
{
    IFF(-120, .a1 = (u32[]){ID("TEST"), ID("NONE"), ID("TEST"), ID("NAME")}, .d0 = 2);
    FOR(-138, "TEST", "NOTE");
    FOR(-126, "TEST", "BODY");
    FOR(-150, "TEST", "LIST");
    EQUAL(ParseIFF(SCAN), 0);
    u32 body = CurrentChunk(), form = CALL(base, -180, .a0 = body), notes = FOR(-162, "TEST", "NOTE");
    CHECK(L(iff, 8) == 3 && L(body, 8) == ID("BODY") && L(body, 12) == ID("TEST") && L(body, 16) == 5);
    CHECK(L(form, 8) == ID("FORM") && IFF(-168) == form);
    EQUAL(CALL(base, -180, .a0 = CALL(base, -180, .a0 = form)), 0);
    EQUAL(B(L(FOR(-156, "TEST", "NAME"), 4), 0), 'a');
    CHECK(L(notes, 4) == 2 && B(L(notes, 8), 1) == 'z' && B(L(L(notes, 0), 8), 0) == 'x' && !L(L(notes, 0), 0));
    EQUAL(IFF(-72, .a1 = data, .d0 = 3, .d1 = 9), 1);
    CHECK(L(body, 20) == 3 && data[2] == '3');
    EQUAL(ParseIFF(SCAN), 0);
    CHECK(L(FOR(-156, "TEST", "NAME"), 0) == 2 && !FOR(-162, "TEST", "NOTE"));
    EQUAL(IFF(-60, .a1 = data, .d0 = 99), 4);
    TEXT(data, "6789");
    EQUAL(ParseIFF(SCAN), EOC);
    EQUAL(L(FOR(-156, "TEST", "NAME"), 0), 1);
    EQUAL(ParseIFF(SCAN), EOF);
    CHECK(!CurrentChunk() && !FOR(-156, "TEST", "NAME") && ParseIFF(SCAN) == (u32)EOF);
}

static void streams(void)
{
    for (u32 flags = 0; flags <= RSEEK; flags += 2) {
        begin(0, sizeof stream, flags);
        write_sample();
        end();
        holds_sample(stream, position);
        begin(SAMPLE, SAMPLE_SIZE, flags);
        read_sample();
        end();
        TEXT(notes(), "ICIC");
    }
}

static void file(void)
{
    iff = CALL(base, -30);
    EQUAL(OpenIFF(0), NOHOOK);
    u32 file = L(iff, 0) = DOS(-30, .d1 = "RAM:iff", .d2 = 1006);
    IFF(-234);
    OpenIFF(1);
    write_sample();
    DOS(-66, .d1 = file, .d2 = 0, .d3 = -1);
    holds_sample(stream, DOS(-42, .d1 = file, .d2 = stream, .d3 = sizeof stream));
    DOS(-66, .d1 = file, .d2 = 0, .d3 = -1);
    OpenIFF(0);
    read_sample();
    end();
    DOS(-36, .d1 = file);
}

static u32 store(char name, u32 where)
{
    u32 item = CALL(base, -186, .d0 = 1, .d1 = 2, .d2 = 3, .d3 = 1);
    B(CALL(base, -192, .a0 = item), 0) = name;
    CALL(base, -198, .a0 = item, .a1 = purge_hook);
    u32 error = IFF(-216, .a1 = item, .d0 = where);
    EQUAL(IFF(-210, .d0 = 1, .d1 = 2, .d2 = 3), error ? 0 : item);
    if (error)
        CALL(base, -204, .a0 = item);
    return error;
}

static void steps_and_hooks(void)
{
    static const char *const LOGS[] = {"ILPNnpF<Nn<NnBb>fFNnBb>flC", "ILPNnpFNnNnBbfFNnBbflC"};
    for (u32 control = STEP; control <= RAWSTEP; control++) {
        begin(SAMPLE, SAMPLE_SIZE, RSEEK);
        FOR(-102, "TEST", "NOTE", .d2 = ROOT, .a1 = chunk_hook);
        FOR(-108, "TEST", "FORM", .d2 = ROOT, .a1 = chunk_hook);
        for (s32 result; (result = ParseIFF(control)) == 0 || result == EOC;)
            note(B(CurrentChunk(), 8) | (result ? 0x20 : 0));
        end();
        TEXT(notes(), LOGS[control - STEP]);
    }

    begin(SAMPLE, SAMPLE_SIZE, RSEEK);
    EQUAL(store('x', PROP), NOSCOPE);
    store('r', TOP);
    FOR(-102, "TEST", "NOTE", .d2 = ROOT, .a1 = chunk_hook, .a2 = RETURN2CLIENT);
    FOR(-108, "TEST", "FORM", .d2 = ROOT, .a1 = chunk_hook, .a2 = 77);
    EQUAL(ParseIFF(SCAN), 0);
    store('a', PROP), store('b', PROP), store('c', TOP);
    EQUAL(ParseIFF(SCAN), 0);
    EQUAL(ParseIFF(SCAN), 77);
    end();
    TEXT(notes(), "I<ac<>bCr");
}

static u32 scan(const char *bytes, u32 size)
{
    begin(bytes, size, 0);
    FOR(-114, "TEST", "NAME");
    u32 result = ParseIFF(SCAN);
    end();
    return result;
}

static void errors(void)
{
    EQUAL(scan("RIFF\0\0\0\4WAVE", 12), NOTIFF);
    EQUAL(scan("FORM\0\0\0\4test", 12), MANGLED);
    EQUAL(scan("FORM\0\0\0\14TESTNAME\0\0\0\1a", 21), MANGLED);
    EQUAL(scan("FORM\0\0\0\14TESTNA\nE\0\0\0\0", 20), MANGLED);
    EQUAL(scan("CAT \0\0\0\14    NAME\0\0\0\0", 20), SYNTAX);
    EQUAL(scan("FORM\0\0\0\15TESTNAME\0\0\0\1a", 21), EOF);
    EQUAL(scan(SAMPLE, 32), READ);
    begin(0, 14, RSEEK);
    PushChunk("TEST", "FORM", UNKNOWN);
    EQUAL(PushChunk("TEST", "BODY", UNKNOWN), WRITE);
    end();

    CHECK(CALL(base, -258, .d0 = ID("(c) ")) && !CALL(base, -258, .d0 = ID(" abc")));
    CHECK(CALL(base, -264, .d0 = ID("8SVX")) && !CALL(base, -264, .d0 = ID("(c) ")));
    TEXT(CALL(base, -270, .d0 = ID("ILBM"), .a0 = data), "ILBM");
}

/* A clipboard.device that keeps its one clip in the stream. Its BeginIO has the request in A1. */
void device_entry(void), device_open(void);
asm("device_entry: move.l %a1,-(%sp); jsr clip_io; addq.l #4,%sp; rts\n"
    "device_open: clr.b 31(%a1); moveq #0,%d0; rts");

void clip_io(u32 request)
{
    enum { CMD_READ = 2, CMD_WRITE, CMD_UPDATE };
    u32 command = W(request, 28), done = 0, at = L(request, 44);
    u8 *bytes = (u8 *)L(request, 40);
    for (; command != CMD_UPDATE && done < L(request, 36) && (command == CMD_WRITE || at < length); done++, at++)
        if (bytes)
            command == CMD_READ ? (bytes[done] = stream[at]) : (stream[at] = bytes[done]);
    if (command == CMD_WRITE && at > length)
        length = at;
    if (!done)
        note(command == CMD_UPDATE ? 'U' : 'E');
    B(request, 31) = 0, L(request, 32) = done, L(request, 44) = at;
}

static void clipboard(void)
{
    u32 vectors[] = {device_open, device_open, device_open, device_open, device_entry, device_open, -1};
    u32 device = EXEC(-84, .a0 = vectors, .d0 = 34);
    L(device, 10) = "clipboard.device";
    EXEC(-432, .a1 = device);
    notes();
    iff = CALL(base, -30), length = 0;
    u32 clip = L(iff, 0) = CALL(base, -246);
    IFF(-240);
    OpenIFF(1);
    write_sample();
    holds_sample(stream, length);
    OpenIFF(0);
    read_sample();
    end();
    CALL(base, -252, .a0 = clip);
    TEXT(notes(), "UE");
}

void test(void)
{
    base = OpenLibrary("iffparse.library", 39);
    file();
    u32 free = AvailMem(0), signals = L(FindTask(0), 18);
    streams();
    steps_and_hooks();
    errors();
    EQUAL(CALL(base, -246), 0);
    CHECK(AvailMem(0) == free && L(FindTask(0), 18) == signals);
    clipboard();
}
