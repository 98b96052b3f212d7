/* What the test programs share. Each prints the checks that fail, then its tally, and returns 20 if any failed.
   Offsets and registers are those of the Amiga's fd files and includes, and every pointer is a plain number. */
#pragma once

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned long u32;
typedef long s32;

#define B(address, offset) (*(volatile u8 *)((u32)(address) + (offset)))
#define W(address, offset) (*(volatile u16 *)((u32)(address) + (offset)))
#define L(address, offset) (*(volatile u32 *)((u32)(address) + (offset)))
#define ALIGNED __attribute__((aligned(4)))

struct registers {
    u32 d0, d1, d2, d3, d4, d5, d6, d7, a0, a1, a2, a3, a4, a5, a6;
};
u32 call_vector(u32 address, const struct registers *registers);
extern u32 DOSBase, argument_length;
extern const char *arguments;

/* Pointers become numbers in the initialiser. */
#pragma GCC diagnostic ignored "-Wint-conversion"
#define CALL(base, offset, ...) call_vector((base) + (offset), &(struct registers){.a6 = (base), __VA_ARGS__})
#define SysBase L(0, 4)
#define EXEC(...) CALL(SysBase, __VA_ARGS__)
#define DOS(...) CALL(DOSBase, __VA_ARGS__)
#define CUSTOM 0xdff000

void check_equal(u32 found, u32 expected, int line);
void check_text(const void *found, const char *expected, int line);
#define EQUAL(found, expected) check_equal((u32)(found), (u32)(expected), __LINE__)
#define CHECK(condition) EQUAL(!!(condition), 1)
#define TEXT(found, expected) check_text((const void *)(found), expected, __LINE__)
void new_list(u32 list);
void test(void);

/* A log of one character for each event, which shows their order. */
void note(char event);
const char *notes(void);

enum { MEMF_CHIP = 2, MEMF_FAST = 4, MEMF_CLEAR = 1 << 16, MEMF_LARGEST = 1 << 17, MEMF_REVERSE = 1 << 18 };
#define Supervisor(code) EXEC(-30, .a5 = code)
#define Disable() EXEC(-120)
#define Enable() EXEC(-126)
#define Forbid() EXEC(-132)
#define Permit() EXEC(-138)
#define AllocMem(size, flags) EXEC(-198, .d0 = size, .d1 = flags)
#define FreeMem(memory, size) EXEC(-210, .a1 = memory, .d0 = size)
#define AvailMem(flags) EXEC(-216, .d1 = flags)
#define FindName(list, name) EXEC(-276, .a0 = list, .a1 = name)
#define FindTask(name) EXEC(-294, .a1 = name)
#define Wait(signals) EXEC(-318, .d0 = signals)
#define Signal(task, signals) EXEC(-324, .a1 = task, .d0 = signals)
#define CloseLibrary(library) EXEC(-414, .a1 = library)
#define OpenLibrary(name, version) EXEC(-552, .a1 = name, .d0 = version)
#define Output() DOS(-60)
#define IoErr() DOS(-132)
#define Delay(ticks) DOS(-198, .d1 = ticks)
#define Flush(file) DOS(-360, .d1 = file)
#define Printf(format, ...) DOS(-954, .d1 = format, .d2 = (u32[]){__VA_ARGS__})
