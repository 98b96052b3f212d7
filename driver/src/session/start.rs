//! From options to a machine that is switched on.

use spellbound_debug::Tracer;
use spellbound_emu::{Config, Machine, Media};
use spellbound_media::Start;

use super::frame_dump::FrameDump;
use super::outputs::{Outputs, Serial};
use super::wav::Wav;
use super::{Session, conditions, saving};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::identity::Verifier;
use crate::input::Script;
use crate::input::recorder::Recorder;
use crate::options::{Options, Role};
use crate::picture_watch::PictureWatch;
use crate::saves::game::Game;
use crate::setting::Setting;
use crate::{advice, media, notes, state};

impl Session {
    /// Opens the media, checks the output files and switches the machine on.
    pub fn start(context: &Context, options: &Options) -> Result<(Machine, Self)> {
        Self::start_with(context, options, |_| {})
    }

    /// As [`Session::start`]. `adjust` has the last word on the machine's configuration.
    pub fn start_with(
        context: &Context,
        options: &Options,
        adjust: impl FnOnce(&mut Config),
    ) -> Result<(Machine, Self)> {
        Self::start_on(context, options, None, adjust)
    }

    /// As [`Session::start_with`]. `opened` is the media of `options`, if the caller has opened and identified it.
    pub fn start_on(
        context: &Context,
        options: &Options,
        opened: Option<Media>,
        adjust: impl FnOnce(&mut Config),
    ) -> Result<(Machine, Self)> {
        let rom = options.open_rom(context)?;
        let (media, verifier, game) = open_media(context, options, opened)?;
        let notes = notes::read(context, &options.notes, media.as_ref())?;
        let mut outputs = Outputs::check(context, options)?;
        let script = options.input.as_deref().map(|path| Script::load(context, path)).transpose()?.unwrap_or_default();

        let mut config = options.config(context, media.as_ref())?;
        media.iter().try_for_each(|media| options.identity.prepare_release(context, media, &mut config.os))?;
        let disk_paths = options.add_disks(context, &mut config)?;
        warn_of_unused_arguments(context, options, media.as_ref());
        let mut saves = saving::open(context, options, game.clone(), media.as_ref(), &script, disk_paths, &mut config)?;
        config.os.typing_ends = if options.role == Role::Window { u64::MAX } else { script.typing_ends() };
        adjust(&mut config);

        let mut machine = Machine::start(&config, rom, media).map_err(|fault| advice::error(context, &fault))?;
        if let Some(path) = &options.load_state {
            state::load(context, &mut machine, path)?;
            saves.resume(&machine);
        }
        let conditions = conditions::validate(context, options, &config, &machine, &game, &script)?;
        if script.saves.is_none() {
            saves.begin(&config.os.saves, options.load_state.is_some());
        }
        script.check_floppies(context, &machine)?;
        script.schedule(&mut machine);

        let record = |file| Recorder::create(context, file, config.os.saves, &conditions, &script);
        let dump = |folder| FrameDump::create(context, folder, &machine);
        let session = Self {
            context: context.clone(),
            options: options.clone(),
            end: options.frames.map(|frames| machine.frames().saturating_add(frames)),
            // The log takes its name now, so that it can be followed as it grows.
            serial_file: if let Serial::File(file) = &outputs.serial { Some(file.stream(&[])?) } else { None },
            wav: outputs.wav.take().map(Wav::create).transpose()?,
            recorder: outputs.recording.take().map(record).transpose()?,
            dump: options.dump_frames.as_deref().map(dump).transpose()?,
            outputs,
            verifier,
            pictures: PictureWatch::default(),
            sound: Vec::new(),
            tracer: options.trace_cpu.then(|| Tracer::new(notes::with_built_in(&notes))),
            notes,
            saves,
            last_reset: script.last_reset(),
            is_unread: false,
            input_end: script.end(),
            held_console: None,
            held_sound: None,
        };
        context.host().session_started();
        Ok((machine, session))
    }
}

/// The media as the guest will see it, checked against its manifest and under its overlay, and whose saves it has.
fn open_media(context: &Context, options: &Options, opened: Option<Media>) -> Result<(Option<Media>, Verifier, Game)> {
    let Some(path) = options.media_or_default() else {
        if options.overlay.is_some() {
            return Err(Error::input(format!("{} needs MEDIA to lie over", context.setting(Setting::Overlay))));
        }
        return Ok((None, Verifier::default(), Game::of(None)));
    };
    let (has_rom, is_identified) = (options.rom.is_some(), opened.is_some());
    let media = opened.map_or_else(|| media::open(context, path), Ok)?;
    let game = Game::of(Some((path, &media)));
    let (media, verifier) = if is_identified {
        (media, Verifier::default())
    } else {
        options.identity.identify(context, media, has_rom)?
    };
    let media = match &options.overlay {
        Some(folder) => media::overlay(context, media, folder, has_rom)?,
        None => media,
    };
    Ok((Some(media), verifier, game))
}

fn warn_of_unused_arguments(context: &Context, options: &Options, media: Option<&Media>) {
    if !options.arguments.is_empty() && !matches!(media.map(Media::start), Some(Start::Program(_))) {
        let why = media.map_or("there is no program".into(), |media| format!("{} has a boot script", media.name()));
        context.warn(format_args!("{why}, so the guest arguments are not used"));
    }
}
