//! Any guest under the built-in OS. The first byte chooses a machine, and what the rest is.
//!
//! - Orders that become a program: calls of every function, requests to every device, damage, and raw code.
//! - Changes to one of the OS's test programs.
//! - A boot script and, after a zero, a mountlist.

use std::sync::LazyLock;

use spellbound_emu::{Machine, catalogue};

use super::guest;
use super::rig::{self, Bytes, Code, ROOM};

const CALLS: u8 = 0;
const PATCHES: u8 = 4;
const SCRIPT: u8 = 8;

/// Places in the program's hunk. `KNOWN` holds 32 things that were opened for it, and then the last 32 results.
const KNOWN: u32 = 0x100;
const TEXTS: u32 = 0x200;
const DATA: u32 = 0x1000;
const NAMES: [&str; 12] = [
    "RAM:a",
    "RAM:",
    "",
    "/",
    "Data/Hello.txt",
    "#?(a|~b)[c-e]",
    "A/A,B/K/N,C/M,D/S",
    "%s%-09.3ld%b%",
    "go",
    "*",
    "DF0:",
    "T",
];
const EDGES: [u32; 16] = [
    255,
    256,
    320,
    1004,
    1005,
    1006,
    0x7fff,
    0x8000,
    0xffff,
    0x1_0001,
    0x4_0000,
    0xdf_f000,
    0xff_fffe,
    !0 >> 1,
    1 << 31,
    !0x7fff,
];

pub const PROGRAMS: [&str; 24] = [
    "basics",
    "channels",
    "display",
    "dos",
    "files",
    "floppy",
    "gels",
    "idcmp",
    "interrupts",
    "kernel",
    "keys",
    "libraries",
    "memory",
    "nvram",
    "playfield",
    "processes",
    "scenes",
    "support",
    "tasks",
    "timer",
    "views",
    "windows",
    "classes",
    "choose",
];

/// Says whether the guest came to no harm.
pub fn run(bytes: &[u8]) -> bool {
    let mut bytes = Bytes(bytes);
    let choice = bytes.byte();
    let finish = |machine: &mut Machine, frames| {
        rig::run_frames(machine, frames);
        drop(machine.task_report());
        machine.fault().is_none()
    };
    match choice & 12 {
        PATCHES => finish(&mut patched(choice, bytes), 6 + u64::from(choice >> 4)),
        SCRIPT => {
            let (script, list) = bytes.0.split_at(bytes.0.iter().position(|&byte| byte == 0).unwrap_or(bytes.0.len()));
            let disc = rig::disc(script, &[("Devs/Mountlist", list.get(1..).unwrap_or_default())]);
            Machine::new(&rig::config(choice), disc).is_ok_and(|mut machine| finish(&mut machine, 6))
        }
        _ => {
            let work = |machine: &mut Machine| {
                let origin = machine.pc();
                program(machine, bytes).words(guest::HANG).start(machine, origin + ROOM / 2);
                finish(machine, 2)
            };
            rig::borrow(("system", choice % 4), || furnished(choice), work)
        }
    }
}

/// A machine that will run one of [`PROGRAMS`], with words of it replaced.
pub fn patched(choice: u8, mut bytes: Bytes) -> Machine {
    const OTHERS: [&str; 5] =
        ["c/say", "Libs/inner.library", "Libs/middle.library", "Libs/outer.library", "Devs/sample.device"];
    let read = |path: &str| rig::read(&format!("tests/os/disc/{path}"));
    let mut program = read(&format!("c/{}", bytes.one_of(&PROGRAMS)));
    while !bytes.0.is_empty() {
        let words = program.as_chunks_mut().0;
        let at = usize::from(bytes.word()) % words.len();
        words[at] = bytes.word().to_be_bytes();
    }
    let others = OTHERS.map(read);
    let files: Vec<_> =
        OTHERS.into_iter().zip(others.iter().map(Vec::as_slice)).chain([("go", &program[..])]).collect();
    Machine::new(&rig::config(choice), rig::disc(b"go", &files)).unwrap()
}

/// The module and offset of each function that works.
static FUNCTIONS: LazyLock<Vec<(&str, &str, i16)>> = LazyLock::new(|| {
    let modules = catalogue();
    let all = modules.iter().flat_map(|module| module.functions.iter().map(|function| (module.name, function)));
    all.filter(|(_, function)| function.works).map(|(module, it)| (module, it.name, it.offset)).collect()
});

/// From exec's lists of resources, devices and libraries.
fn base(machine: &Machine, name: &str) -> Option<u32> {
    let next = |&node: &u32| Some(machine.read_long(node)).filter(|&next| machine.read_long(next) != 0);
    let lists = [336, 350, 378].map(|list| machine.read_long(4) + list);
    lists.into_iter().flat_map(|list| std::iter::successors(next(&list), next)).find(|&node| {
        let mut found = vec![0; name.len()];
        machine.read_memory(machine.read_long(node + 10), &mut found);
        found == name.as_bytes()
    })
}

#[derive(Clone, Copy)]
enum Value {
    Number(u32),
    Known(u32),
}

struct Writer<'a> {
    machine: &'a Machine,
    code: Code,
}

impl Writer<'_> {
    fn place(&self, offset: u32) -> u32 {
        self.machine.pc() + offset
    }

    fn text(&self, number: u32) -> Value {
        Value::Number(self.place(TEXTS + 32 * number))
    }

    /// `register` counts from D0 to A7.
    fn set(&mut self, register: u16, value: Value) {
        let target = 0x2000 | (register & 7) << 9 | (register & 8) << 3;
        match value {
            Value::Number(number) => self.code.with(target | 0x3c, number),
            Value::Known(slot) => self.code.with(target | 0x39, self.place(KNOWN + 4 * slot)),
        };
    }

    /// `move.l d0,slot`
    fn keep(&mut self, slot: u32) {
        self.code.with(0x23c0, self.place(KNOWN + 4 * slot));
    }

    fn call(&mut self, (module, _, offset): (&str, &str, i16), registers: &[(u16, Value)], slot: u32) {
        let Some(base) = base(self.machine, module) else { return };
        registers.iter().for_each(|&(register, value)| self.set(register, value));
        self.set(14, Value::Number(base));
        self.code.words(&[0x4eae, offset as u16]);
        self.keep(slot);
    }

    fn call_named(&mut self, name: &str, registers: &[(u16, Value)], slot: u32) {
        let function = FUNCTIONS.iter().find(|it| it.1 == name && (name != "Open" || it.0 == "dos.library"));
        self.call(*function.unwrap(), registers, slot);
    }

    /// `move d0,offset(a0)`, of a word or a long.
    fn store(&mut self, structure: Value, offset: u16, is_long: bool, value: Value) {
        self.set(8, structure);
        self.set(0, value);
        self.code.words(&[if is_long { 0x2140 } else { 0x3140 }, offset]);
    }

    fn wild(&self, bytes: &mut Bytes) -> Value {
        match u32::from(bytes.byte()) {
            small @ ..64 => Value::Number(small),
            slot @ ..192 => Value::Known(slot % 64),
            text @ ..208 => self.text(text % 16),
            data @ ..224 => Value::Number(self.place(DATA + data % 16 * 256)),
            edge @ ..240 => Value::Number(EDGES[edge as usize % 16]),
            ..248 => Value::Number(bytes.long()),
            negative => Value::Number(negative | !0xff),
        }
    }
}

/// An idle machine with a request for each device, a screen, a window, a file and so on.
fn furnished(choice: u8) -> Machine {
    use Value::{Known, Number};
    let mut machine = rig::idle(choice);
    let devices: Vec<_> = catalogue().iter().map(|module| module.name).filter(|it| it.ends_with(".device")).collect();
    let origin = machine.pc();
    for (name, number) in NAMES.iter().zip(0..).chain(devices.iter().zip(16..)) {
        machine.write_memory(origin + TEXTS + 32 * number, name.as_bytes());
    }
    let libraries: Vec<_> = catalogue().iter().map(|it| it.name).filter(|it| it.ends_with(".library")).collect();
    for (name, number) in libraries.iter().zip(48..) {
        machine.write_memory(origin + TEXTS + 32 * number, name.as_bytes());
    }
    let mut out = Writer { machine: &machine, code: Code::default() };
    // Some libraries have no base until they are opened.
    for number in (48..).take(libraries.len()) {
        out.call_named("OpenLibrary", &[(9, out.text(number)), (0, Number(0))], 32);
    }
    out.call_named("CreateMsgPort", &[], 16);
    for slot in 0..16 {
        out.call_named("CreateIORequest", &[(8, Known(16)), (0, Number(128))], slot);
        let name = out.text(16 + slot % devices.len() as u32);
        out.call_named("OpenDevice", &[(8, name), (9, Known(slot)), (0, Number(0)), (1, Number(0))], 32);
    }
    out.call_named("OpenWindowTagList", &[(8, Number(0)), (9, Number(0))], 17);
    // Its screen, rastport and layer, and then the screen's viewport, bitmap and layer information.
    for (slot, from, opcode, offset) in [
        (18, 17, 0x2068, 46),
        (19, 17, 0x2068, 50),
        (20, 17, 0x2068, 124),
        (21, 18, 0x41e8, 44),
        (22, 19, 0x2068, 4),
        (23, 18, 0x41e8, 224),
    ] {
        out.set(8, Known(from));
        out.code.words(&[opcode, offset, 0x2008]);
        out.keep(slot);
    }
    out.call_named("Open", &[(1, out.text(0)), (2, Number(1006))], 24);
    out.call_named("Open", &[(1, out.text(4)), (2, Number(1005))], 25);
    out.call_named("Lock", &[(1, out.text(1)), (2, Number(!1))], 26);
    out.call_named("AllocMem", &[(0, Number(0x4000)), (1, Number(0x1_0002))], 27);
    out.call_named("FindTask", &[(9, Number(0))], 28);
    out.call_named("NewRegion", &[], 29);
    out.call_named("GetColorMap", &[(0, Number(32))], 30);
    out.call_named("CreatePool", &[(0, Number(0)), (1, Number(512)), (2, Number(256))], 31);
    let mut code = out.code;
    code.with(0x4ef9, origin).start(&mut machine, origin + ROOM / 2);
    rig::run_to_start(&mut machine);
    assert!((0..32).all(|slot| machine.read_long(origin + KNOWN + 4 * slot) != 0));
    machine
}

fn program(machine: &Machine, mut bytes: Bytes) -> Code {
    let (mut out, mut slots) = (Writer { machine, code: Code::default() }, (32..64).cycle());
    while let Some((order, slot)) = bytes.next().zip(slots.next()) {
        match order % 8 {
            ..4 => {
                let function = FUNCTIONS[usize::from(bytes.word()) % FUNCTIONS.len()];
                let registers = [0, 1, 2, 3, 8, 9, 10].map(|register| (register, out.wild(&mut bytes)));
                out.call(function, &registers, slot);
            }
            4 => out.set(u16::from(order >> 3) % 14, out.wild(&mut bytes)),
            5 => {
                let (structure, offset) = (out.wild(&mut bytes), u16::from(bytes.byte() & !1));
                out.store(structure, offset, order & 8 == 0, out.wild(&mut bytes));
            }
            6 => {
                let request = Value::Known(u32::from(order >> 4));
                for (field, is_long) in [(28, false), (36, true), (40, true), (44, true)] {
                    out.store(request, field, is_long, out.wild(&mut bytes));
                }
                out.call_named(if order & 8 == 0 { "SendIO" } else { "DoIO" }, &[(9, request)], slot);
            }
            _ => _ = out.code.raw(bytes.counted()),
        }
    }
    out.code
}

pub fn seeds() -> Vec<Vec<u8>> {
    const COMMANDS: &str = "FailAt 99\nSet a \"b *\"c\"\nSetEnv d `Echo $a`\nAlias e Echo []\ne ${d} >RAM:f\nCopy Data/#? RAM: ALL\n\
        If $RC GT 0 VAL\nSkip x\nElse\nRun Echo >>RAM:f ?\nEndIf\nLab x\nAssign g: RAM: ADD\nPath g: ADD\nCD g:\n\
        Echo >T:s \".key a/a*N.bra {*NEcho {a$b>\"\nExecute T:s 1\nDelete ~(f|#?.txt) ALL\nStack 9000\nWait 0\nQuit 5";
    let file = |path| rig::read(&format!("libs-shim/disc/{path}"));
    let mut seeds = vec![
        [&[SCRIPT + 1], COMMANDS.as_bytes()].concat(),
        [&[SCRIPT + 1][..], b"Assign Demo: CD0:\n", &file("s/startup-sequence"), &[0], &file("devs/Mountlist")]
            .concat(),
    ];
    seeds.extend((0..PROGRAMS.len() as u8).map(|program| vec![PATCHES + program % 2, program]));
    seeds.extend((0..16).map(|device| vec![CALLS + device % 3, device << 4 | 6, 2 + device / 8 * 7, 20, 91, 0]));
    // Small numbers, with a rastport in A1 and chip RAM in A0 and A2.
    let call = |number: u16| [&[CALLS + 1, 0][..], &number.to_be_bytes(), &[8, 9, 20, 21, 91, 83, 91]].concat();
    seeds.extend((0..FUNCTIONS.len() as u16).map(call));
    seeds
}
