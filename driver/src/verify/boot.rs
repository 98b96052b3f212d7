//! The last check: whether the disc boots as far as a program of its own.

use spellbound_amiga::dos::RETURN_ERROR;
use spellbound_emu::{Event, Fault, Machine, Media};
use spellbound_libs_shim::titles::Check;

use super::calls::CallCounter;
use super::programs::Programs;
use super::report::{BootReport, FailedCall};
use crate::advice;
use crate::context::Context;
use crate::error::Result;
use crate::options::Options;
use crate::session::Session;
use crate::setting::Setting;

const NAME: &str = "boot";
const MAX_NOTICES: usize = 20;

/// Boots with no saves and keeps none, so that the result depends on the disc alone.
pub fn check(context: &Context, options: &Options, media: &Media, frames: u64) -> Result<(Check, BootReport)> {
    if let Some(check) = check_without_booting(options, media, frames) {
        return Ok((check, BootReport::default()));
    }
    let (mut machine, mut session) = Session::start_on(context, options, Some(media.clone()), |config| {
        config.os.report_calls = true;
        config.os.windows_wait = true;
        config.os.saves.clear();
        config.os.saves_folder = None;
    })?;
    let (mut boot, first_frame, mut fault) = (Boot::default(), machine.frames(), None);
    while boot.report.frames < frames && fault.is_none() && machine.return_code().is_none() && !session.is_interrupted()
    {
        context.show_progress(NAME, boot.report.frames, frames);
        fault = boot.run_frame(&mut session, &mut machine).err();
        boot.report.frames = machine.frames() - first_frame;
        boot.take_events(context, &mut machine);
        session.pass_output_on(&mut machine)?;
    }
    context.end_progress();
    machine.flush_saves();
    boot.take_events(context, &mut machine);
    boot.report.tasks = machine.task_report();
    if let Some(fault) = fault.as_ref().filter(|fault| fault.kind().is_gap_in_os()) {
        boot.report.first_failed.get_or_insert_with(|| FailedCall::Missing(advice::fault(context, fault)));
    }
    let check = Check::new(NAME, boot.finding(&session, &machine, fault));
    session.finish(&mut machine, Ok(()))?;
    Ok((check, boot.report))
}

fn check_without_booting(options: &Options, media: &Media, frames: u64) -> Option<Check> {
    if frames == 0 {
        return Some(Check::not_applicable(NAME, "no frames were asked for"));
    }
    let is_replaced = options.startup.is_some() || options.start.is_some() || options.rom.is_some();
    let needs_script = media.disc().is_some() && !is_replaced && !spellbound_emu::may_have_icons(media);
    let error = media.boot_script().err().filter(|_| needs_script)?;
    Some(Check::new(NAME, Err(error.cause().to_owned())))
}

#[derive(Default)]
struct Boot {
    report: BootReport,
    calls: CallCounter,
    programs: Programs,
    /// The reader of the log has closed it.
    is_log_unread: bool,
}

impl Boot {
    /// Unlike [`Session::run_frame`], this leaves the events to be taken.
    fn run_frame(&mut self, session: &mut Session, machine: &mut Machine) -> Result<(), Fault> {
        loop {
            let step = if session.traces_cpu() { session.step(machine) } else { self.programs.advance(machine) }?;
            self.programs.note(machine, &step);
            if step.frame_ended {
                return Ok(());
            }
        }
    }

    /// What the guest prints or saves is dropped.
    fn take_events(&mut self, context: &Context, machine: &mut Machine) {
        for event in advice::events(context, machine.take_events()) {
            match event {
                Event::Call(call) => self.calls.add(*call, &mut self.report),
                Event::Trace(line) if !self.is_log_unread => self.is_log_unread = !context.host().log(&line),
                Event::Notice(notice) if self.report.notices.len() < MAX_NOTICES => self.report.notices.push(notice),
                _ => {}
            }
        }
    }

    /// How far the boot got, as `Ok` if that is far enough.
    fn finding(&self, session: &Session, machine: &Machine, fault: Option<Fault>) -> Result<String, String> {
        let (context, BootReport { frames, calls, .. }) = (session.context(), &self.report);
        let mut summary = match session.options().rom {
            Some(_) => format!("{frames} frames under the ROM, whose calls are not seen"),
            None => format!("{frames} frames, {} OS calls to {} functions", calls.values().sum::<u64>(), calls.len()),
        };
        if !machine.stubbed_calls().is_empty() {
            summary += &format!(", with stubs for {}", machine.stubbed_calls().len());
        }
        match (fault, machine.return_code(), self.programs.has_run) {
            (Some(fault), ..) => Err(format!("{summary}, then: {}", advice::fault(context, &fault))),
            (_, Some(code @ RETURN_ERROR..), _) => Err(format!("{summary}, then it ended with return code {code}")),
            (_, Some(_), false) => Err(format!("{summary}, then it ended, having run no program")),
            (_, None, false) => {
                Err(format!("{summary}, and no program has run; {} waits longer", context.setting(Setting::Frames)))
            }
            (_, Some(_), true) => Ok(format!("{summary}, then it ended")),
            (_, None, true) => Ok(summary),
        }
    }
}
