//! Going back in time.

use spellbound_amiga::registers;
use std::ops::ControlFlow;

use spellbound_emu::{Access, Activity, Agent, Happening, Machine, Step, Watch};
use spellbound_media::text::counted;

use super::commands::Command;
use super::stops::overlaps;
use super::{Debugger, Outcome, no_arguments};
use crate::History;
use crate::peek::ADDRESS_MASK;

pub const COMMANDS: &[Command] = &[
    Command::new(
        &["back", "reverse-step", "rs", "reverse-stepi", "rsi"],
        "[N]",
        "Go back N steps\nThe whole machine goes back. What the guest printed or saved is not taken back, or put out twice.",
        back,
    )
    .repeating(),
    Command::new(
        &["reverse-continue", "rc"],
        "",
        "Go back to the last breakpoint, watchpoint or catchpoint\n\
         A watchpoint stops just after the write, as it does going forwards. With no stop on the way, it goes back to\n\
         where history begins.",
        reverse_continue,
    )
    .repeating(),
    Command::new(
        &["who", "who-wrote", "last-write"],
        "ADDRESS [BYTES]",
        "Say who last wrote an address, and when\n\
         The machine stays where it is. To go there, \"watch\" the address and \"reverse-continue\". BYTES is 1 unless given\n\
         or told by a type.",
        who,
    ),
    Command::new(&["history"], "", "Say how far back history goes", history),
];

const AT_START: &str = "History begins here.";

/// Something that was found in the past.
struct Sighting {
    activity: Activity,
    /// Of the instruction that was running.
    place: String,
    frame: u64,
    moment: u64,
    instructions: u64,
}

/// The search was interrupted.
struct Interrupted;

fn back(debugger: &mut Debugger, text: &str) -> Outcome {
    let wanted = debugger.count(text)?.into();
    let gone = debugger.history.back(wanted);
    debugger.symbols.recheck();
    if gone < wanted {
        debugger.say(format!("Went back {}. {AT_START}", counted(gone, "step")));
    }
    debugger.show_position();
    Ok(())
}

fn reverse_continue(debugger: &mut Debugger, text: &str) -> Outcome {
    no_arguments(text)?;
    let Debugger { history, host, symbols, stops, .. } = debugger;
    let (mut latest, mut interrupted) = (Vec::new(), false);
    stops.begin(history.observer(), symbols);
    let found = stops.is_any_enabled()
        && history.search_back(false, |machine, step| {
            let hits = stops.check(machine, symbols, step);
            interrupted = host.take_interrupt() || host.is_closing();
            let is_hit = !hits.is_empty();
            if is_hit {
                latest = hits;
            }
            if interrupted { ControlFlow::Break(()) } else { ControlFlow::Continue(is_hit) }
        });
    symbols.recheck();
    debugger.report(if found { latest } else { Vec::new() });
    if interrupted {
        debugger.say("Interrupted. The machine is where it was.");
    } else if !found {
        debugger.history.seek(debugger.history.start());
        debugger.say(AT_START);
    }
    debugger.show_position();
    Ok(())
}

fn who(debugger: &mut Debugger, text: &str) -> Outcome {
    let mut parser = debugger.parser(text)?;
    let (target, length) = debugger.watched(&mut parser, 1)?;
    let target = target.value(debugger.machine(), &debugger.symbols)?;
    let (address, now) = (target.address.unwrap_or(target.number) & ADDRESS_MASK, debugger.machine().moment());
    let (range, mut watch) = (address..address + length, Watch::default());
    (watch.cpu_writes, watch.dma_writes, watch.register_writes) = (true, true, true);
    let is_wanted = |what: &Happening| super::stops::written(what).is_some_and(|write| overlaps(&write, &range));
    let Ok(sighting) = debugger.look_back(watch, is_wanted) else {
        return debugger.say_all(vec!["Interrupted.".into()]);
    };
    let edits = debugger.edits.iter().filter(|(_, edit)| edit.start < range.end && range.start < edit.end);
    let edited = edits.map(|&(moment, _)| moment).filter(|&moment| moment <= now).max();
    let named = debugger.symbols.data_name(debugger.machine(), address, length);
    let place = named.map_or_else(|| debugger.describe(address), |name| format!("${address:06x} <{name}>"));
    let sighting = sighting.filter(|it| edited.is_none_or(|edited| edited < it.moment));
    match sighting.and_then(|it| Some((super::stops::written(&it.activity.what)?, it))) {
        Some((write, Sighting { activity, place: by, frame, instructions, .. })) => {
            let (beam, ago) = (activity.beam, debugger.machine().instructions() - instructions);
            let writer = debugger.agent(write.by, &by);
            debugger.say(format!("{place} was last written by {writer}"));
            let when = format!("in frame {frame} at beam {},{}", beam.line, beam.clock);
            debugger.say(format!("   {}, {when}, {} ago", change(&write), counted(ago, "instruction")));
        }
        None if edited.is_some() => debugger.say(format!("{place} was last written by you, with \"set\".")),
        None => debugger.say(format!("Nothing has written {place} since history began.")),
    }
    Ok(())
}

fn history(debugger: &mut Debugger, text: &str) -> Outcome {
    no_arguments(text)?;
    let (first, now) = (debugger.first_frame, debugger.machine().frames());
    let replaying = if debugger.history.is_replaying() { ", and the machine has been further" } else { "" };
    debugger.say(format!("History begins in frame {first}. This is frame {now}{replaying}."));
    debugger.say(format!("Its snapshots take at most {} MB; older ones are thinned out.", History::MEMORY_LIMIT >> 20));
    Ok(())
}

/// Such as `[$012340] $0000 -> $00ff`.
pub fn change(write: &Access) -> String {
    let digits = 2 * usize::from(write.size);
    match registers::name(write.address) {
        Some(register) => format!("{register} = ${:0digits$x}", write.value),
        None => format!("[${:06x}] ${:0digits$x} -> ${:0digits$x}", write.address, write.old, write.value),
    }
}

impl Debugger<'_> {
    /// The latest thing of a kind up to now. The machine stays where it is.
    fn look_back(
        &mut self,
        watch: Watch,
        is_wanted: impl Fn(&Happening) -> bool,
    ) -> Result<Option<Sighting>, Interrupted> {
        let Self { history, host, symbols, .. } = self;
        let (now, mut sighting, mut interrupted) = (history.machine().moment(), None, false);
        history.observer().observe(watch);
        history.search_back(true, |machine: &mut Machine, step: &Step| {
            let found = machine.take_activity().filter(|activity| is_wanted(&activity.what)).last();
            if let Some(activity) = found {
                symbols.recheck();
                let (place, frame) =
                    (symbols.describe(machine, step.pc), machine.frames() - u64::from(step.frame_ended));
                let (moment, instructions) = (machine.moment(), machine.instructions());
                sighting = Some(Sighting { activity, place, frame, moment, instructions });
            }
            interrupted = host.take_interrupt() || host.is_closing();
            if interrupted { ControlFlow::Break(()) } else { ControlFlow::Continue(found.is_some()) }
        });
        history.observer().observe(Watch::default());
        history.seek(now);
        symbols.recheck();
        if interrupted { Err(Interrupted) } else { Ok(sighting) }
    }

    /// Who made an access while the instruction at `place` ran.
    pub(super) fn agent(&mut self, agent: Agent, place: &str) -> String {
        match agent {
            Agent::Cpu => format!("the CPU at {place}"),
            Agent::Os => format!("the built-in OS at {place}"),
            Agent::Copper(address) => format!("the Copper at ${address:06x}"),
            Agent::Blitter(id) => {
                let mut watch = Watch::default();
                watch.blits = true;
                let start = self.look_back(watch, |what| matches!(what, Happening::BlitStarted(blit) if blit.id == id));
                match start {
                    Ok(Some(Sighting {
                        activity: Activity { what: Happening::BlitStarted(blit), .. }, place, ..
                    })) => {
                        format!("the Blitter, in blit {id}, started by {}", self.agent(blit.by, &place))
                    }
                    _ => format!("the Blitter, in blit {id}"),
                }
            }
            Agent::Disk => "disk DMA".into(),
            Agent::Akiko => "Akiko's DMA".into(),
            _ => "DMA".into(),
        }
    }
}
