//! The machine at a program's entry, as `guest/os-tests/entry/survey.c` prints it.

use std::collections::BTreeMap;

use super::programs::passes_everywhere;
use super::{FRAMES, built, disc};
use crate::support::{Scratch, debian_aros, headless};

/// A line of the survey on the left. On the right a number in hexadecimal, `set` for any but 0, or another line with
/// something added. These follow from the includes and autodocs, and Debian's AROS must show them too.
const AS_ON_AROS: &str = "
    command.d0 = 1; command.a0 = command.pr_Arguments; command.a1 = command.tc_SPLower; command.a2 = command.pr_GlobVec
    command.a5 = dos.dl_A5; command.a6 = dos.dl_A6; command.pr_ReturnAddr = command.sp + 4; command.4(sp) = set
    command.ln_Type = d; command.ln_Pri = 0; command.mp_SigBit = 8; command.tc_State = 2; command.tc_SigAlloc = ffff
    command.tc_SigExcept = 0; command.tc_TrapCode = exec.TaskTrapCode; command.pr_TaskNum = 1; command.pr_GlobVec = set
    command.pr_CIS = set; command.pr_COS = set; command.pr_CurrentDir = set; command.pr_FileSystemTask = root.rn_BootProc
    child.d0 = 0; child.a0 = 0; child.pr_ReturnAddr = child.sp + 4; child.pr_CLI = 0; child.pr_TaskNum = 0
    child.pr_CIS = 0; child.pr_CurrentDir = 0; child.pr_GlobVec = dos.dl_GV
    cli.cli_FailLevel = a; cli.cli_Interactive = 0; cli.cli_Module = set; cli.cli_StandardInput = command.pr_CIS
    exec.ThisTask = command.address; exec.sum = ffff; exec.ColdCapture = 0; exec.CoolCapture = 0; exec.KickTagPtr = 0
    exec.IDNestCnt = ff; exec.TDNestCnt = ff; exec.Quantum = 4; exec.AttnFlags = 3; exec.TaskSigAlloc = ffff
    exec.VBlankFrequency = 32; exec.PowerSupplyFrequency = 32; exec.ex_EClockFrequency = ad303; vector.1 = exec.address
    MemList.lh_Type = a; ResourceList.lh_Type = 8; DeviceList.lh_Type = 3; IntrList.lh_Type = 2; LibList.lh_Type = 9
    PortList.lh_Type = 4; TaskReady.lh_Type = 1
    dos.dl_GV = set; dos.dl_TimeReq = set; dos.dl_UtilityBase = set; dos.dl_IntuitionBase = intuition.address
    gfx.cia = set; gfx.copinit = set; gfx.DefaultFont = set; gfx.gb_LayersBase = set; gfx.ExecBase = exec.address
    gfx.NormalDisplayRows = 100; gfx.NormalDisplayColumns = 280; gfx.HashTableSemaphore = set
    intuition.FirstScreen = 0; intuition.ActiveWindow = 0
    chips.intena = 602c; chips.potinp = 5500; ciaa.ddra = 3; ciaa.crb = 1; ciaa.a_timer_runs = 1; ciaa.tod_runs = 1
    ciab.ddrb = ff; ciab.a_timer_runs = 0; ciab.tod_runs = 1
    resident.expansion.library = set; resident.dos.library = 8800";

/// Here AROS differs, or has changed since 2015.
const OURS: &[(&str, &str)] = &[
    ("AROS of 2026", "command.a4 = command.a3 + 4"),
    ("a new process starts as a command does", "child.a3 = child.segment; child.a1 = child.tc_SPLower"),
    ("CreateProc's autodoc", "child.4(sp) = 1000; child.pr_StackSize = 1000"),
    ("dos/dosextens.h", "cli.cli_Background = 0; root.rn_CliList.first = 1; dos.dl_A2 = dos.dl_GV"),
    ("exec/execbase.h", "exec.MaxLocMem = 200000; exec.lib_PosSize = 278; SemaphoreList.lh_Type = f"),
    ("Alert's autodoc, in which -1 is no alert", "exec.LastAlert = ffffffff; exec.lib_Version = 28"),
    ("graphics/gfxbase.h", "gfx.ChipRevBits0 = 1f; gfx.ChunkyToPlanarPtr = b80038; gfx.UtilBase = dos.dl_UtilityBase"),
    ("the same", "gfx.NormalDPMX = set; gfx.NormalDPMY = set; gfx.LOFlist = set; gfx.default_monitor = set"),
    ("the Hardware Reference Manual", "chips.dmacon = 3f0; chips.adkcon = 1100; ciab.ddra = c0"),
    ("AROS, less RTF_AUTOINIT", "resident.utility.library = 6701; resident.graphics.library = 4101"),
];

struct Survey(BTreeMap<String, String>);

impl Survey {
    fn parse(text: &str) -> Self {
        let lines = text.lines().filter_map(|line| line.split_once('='));
        Self(lines.map(|(name, value)| (name.into(), value.into())).collect())
    }

    fn value(&self, term: &str) -> u32 {
        let digits = self.0.get(term).map_or(term, String::as_str);
        u32::from_str_radix(digits, 16).unwrap_or_else(|_| panic!("the survey has no {term}"))
    }

    fn broken<'a>(&self, rules: &'a str) -> Vec<(&'a str, u32)> {
        let rules = rules.split([';', '\n']).filter_map(|rule| Some((rule.trim(), rule.trim().split_once(" = ")?)));
        let broken = rules.filter(|&(_, (name, expected))| match expected {
            "set" => self.value(name) == 0,
            _ => self.value(name) != expected.split(" + ").map(|term| self.value(term)).sum::<u32>(),
        });
        broken.map(|(rule, (name, _))| (rule, self.value(name))).collect()
    }
}

#[test]
fn a_program_finds_the_machine_that_the_includes_describe() {
    let run = headless(disc(&Scratch::new(), "survey", &[]), FRAMES).args(["--serial", "-"]).run().succeeds();
    let survey = Survey::parse(&run.stdout);
    assert_eq!(survey.broken(AS_ON_AROS), []);
    for (source, rules) in OURS {
        assert_eq!(survey.broken(rules), [], "by {source}");
    }
    assert_eq!(survey.value("command.a3"), survey.value("cli.cli_Module") << 2);
    assert_eq!(survey.value("child.tc_SPUpper"), survey.value("child.pr_StackBase") << 2);
    assert!((2..48).all(|vector| survey.value(&format!("vector.{vector:x}")) >= 0xF8_0000));
    let residents = run.stdout.lines().filter_map(|line| line.strip_prefix("resident.")?.split_once('='));
    assert!(residents.map(|(_, value)| (survey.value(value) >> 8) as i8).is_sorted_by(|a, b| a >= b));
}

#[test]
#[ignore = "it needs the AROS ROM in fs-uae, which scripts/test installs"]
fn the_aros_rom_shows_a_program_the_same() {
    let (scratch, folder) = (Scratch::new(), Scratch::new());
    let [rom, extended] = debian_aros(&scratch);
    let program = folder.write("survey", std::fs::read(built("c/survey")).unwrap());
    let run = headless(program, 1400).option("--rom", rom).option("--ext-rom", extended);
    let run = run.args(["--instant-loads", "--serial", "-"]).run();
    assert_eq!(Survey::parse(&run.stdout).broken(AS_ON_AROS), []);
}

#[test]
fn bcpl_registers_private_vectors_and_the_last_resources() {
    passes_everywhere("booted");
}

/// A real PAL CD32 had $1B9CE0 bytes in one block, with SetPatch and the probe loaded (Copperline's `cd32-probe`).
#[test]
fn a_cd32_has_the_free_memory_of_a_real_one_and_an_a1200_has_more() {
    use crate::support::guest::{RTS, program};
    // move.l 4.w,a6; move.l #MEMF_CHIP|MEMF_LARGEST,d1; jsr AvailMem(a6); moveq #14,d1; lsr.l d1,d0
    let probe = program(&[&[0x2C78, 4, 0x223C, 2, 2, 0x4EAE, 0xFF28, 0x720E, 0xE2A8], RTS]);
    let scratch = Scratch::new();
    let disc = disc(&scratch, "probe", &[("probe", &probe)]);
    for (machine, sixteen_kilobytes) in [("cd32", 0x1B_9CE0 >> 14..=0x1C_0000 >> 14), ("a1200", 0x1D_0000 >> 14..=127)]
    {
        let run = headless(&disc, FRAMES).option("--machine", machine).arg("--guest-status").run();
        assert!(sixteen_kilobytes.contains(&run.status), "{machine}: {}", run.status);
    }
}

#[test]
fn ram_volumes_cost_memory_and_a_drives_blocks_hold_its_files() {
    let list: &[u8] =
        b"RAD: Device=ramdrive.device Unit=0 Surfaces=2 BlocksPerTrack=11 Reserved=2 LowCyl=0 HighCyl=79\n#";
    let scratch = Scratch::new();
    let disc = disc(&scratch, "Mount RAD:\nramcost", &[("Devs/Mountlist", list)]);
    let run = headless(&disc, FRAMES).args(["--machine", "a500", "--fast-ram", "2M"]).run();
    assert_eq!(run.exits(0, &["RAM: is full"]).stdout, "25 of 25 checks passed\n");
    let disc = super::disc(&scratch, "FailAt 21\nMount RAD:\nMakeDir RAD:x", &[("Devs/Mountlist", list)]);
    headless(disc, FRAMES).option("--machine", "a500").run().exits(0, &["901120 bytes", "--fast-ram"]);
}
