//! Each channel's queue of writes.
//!
//! Paula interrupts when it latches a block's address and length, which is at the start of every cycle. So during a
//! write's last cycle the registers are given the next write, and one follows the other without a gap.

use serde::{Deserialize, Serialize};

use super::*;
use crate::devices::new_interrupt;
use crate::exec::{interrupts, ports};

declare! {
    routines of AUDIO {
        0 CycleBegan(number: u32 = A1) -> () = |os, number: u32| serve(os, Channel(number & 3));
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Playing {
    write: Request,
    /// The cycles still to play, including the present one. Zero means for ever.
    cycles_left: u16,
    /// Paula has latched the first cycle.
    has_begun: bool,
    /// The write that is in the registers to follow this one.
    follower: Option<Request>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Voice {
    playing: Option<Playing>,
    queued: Queue<Request>,
    /// The `ADCMD_WAITCYCLE` requests that wait for the end of the cycle.
    watchers: Queue<Request>,
    is_stopped: bool,
    /// DMA is on.
    is_running: bool,
    period: u16,
    /// A period and a volume for the end of the cycle.
    next_settings: Option<(u16, u16)>,
    /// The colour clock by which Paula has noticed that DMA is off.
    at_rest: u64,
    handler: Ptr<Interrupt>,
}

fn voice<'a>(os: &'a mut Context, channel: Channel) -> &'a mut Voice {
    &mut os.state.devices.audio.voices[channel.0 as usize]
}

fn settings(os: &Context, request: Request) -> (u16, u16) {
    (os.get(request.period()), os.get(request.volume()))
}

fn apply(os: &mut Context, channel: Channel, (period, volume): (u16, u16)) {
    voice(os, channel).period = period;
    channel.set_period(os, period);
    channel.set_volume(os, volume);
}

/// Colour clocks in a sample.
fn sample_time(voice: &Voice) -> u64 {
    u64::from(voice.period.wrapping_sub(1)) + 1
}

fn halt(os: &mut Context, channel: Channel) {
    let now = os.now();
    let voice = voice(os, channel);
    if std::mem::take(&mut voice.is_running) {
        voice.at_rest = now + 4 * sample_time(voice);
        channel.switch_off(os);
    }
}

/// Waits until the channel is idle, since only then does it latch a new block. Setting the shortest period makes that
/// happen within one sample.
fn wait_for_rest(os: &mut Context, channel: Channel) {
    let now = os.now();
    let voice = voice(os, channel);
    let (wait, period) = (voice.at_rest.saturating_sub(now).min(sample_time(voice)), voice.period);
    if wait > 0 {
        channel.switch_off(os);
        channel.set_period(os, 1);
        os.board().spend(2 * wait as u32 + 8);
        channel.set_period(os, period);
    }
}

/// Makes the first queued write the one in progress.
fn promote(os: &mut Context, channel: Channel, has_begun: bool) -> Result<()> {
    let Some(write) = voice(os, channel).queued.pop() else { return Ok(()) };
    voice(os, channel).playing =
        Some(Playing { write, cycles_left: os.get(write.cycles()), has_begun, follower: None });
    if has_flag(os, write, ADIOF_PERVOL) {
        apply(os, channel, settings(os, write));
    }
    if has_flag(os, write, ADIOF_WRITEMESSAGE) { ports::reply(os, write.write_message()) } else { Ok(()) }
}

/// Starts each idle channel of `set` that has a write queued, and loads the next write on those that are playing.
fn run(os: &mut Context, set: u32) -> Result<()> {
    let mut starting = 0;
    for channel in Channel::each(set) {
        let Voice { is_stopped, is_running, playing, ref queued, .. } = *voice(os, channel);
        if is_running {
            line_up(os, channel);
        } else if !is_stopped && (playing.is_some() || queued.first().is_some()) {
            wait_for_rest(os, channel);
            if playing.is_none() {
                promote(os, channel, false)?;
            }
            let voice = voice(os, channel);
            let Some(playing) = &mut voice.playing else { continue };
            (playing.has_begun, playing.follower, voice.is_running) = (false, None, true);
            let write = playing.write;
            channel.load(os, write);
            starting |= channel.bit();
        }
    }
    if starting != 0 {
        paula::switch_on(os, starting);
    }
    Ok(())
}

fn line_up(os: &mut Context, channel: Channel) {
    let Voice { playing: Some(playing @ Playing { has_begun: true, .. }), queued, .. } = voice(os, channel) else {
        return;
    };
    let follower = queued.first().filter(|_| playing.cycles_left == 1);
    if std::mem::replace(&mut playing.follower, follower) != follower {
        let next = follower.unwrap_or(playing.write);
        channel.load(os, next);
    }
}

fn release_watchers(os: &mut Context, channel: Channel, error: i8) -> Result<()> {
    let watchers = voice(os, channel).watchers.take();
    request_queue::complete_all(os, watchers, error)
}

/// Handles a channel's interrupt. Commands call it first too, so that they never act on a cycle that is already over.
fn serve(os: &mut Context, channel: Channel) -> Result<()> {
    if !channel.take_request(os) {
        return Ok(());
    }
    let Voice { is_running: true, playing: Some(playing), .. } = voice(os, channel) else { return Ok(()) };
    let Playing { write, cycles_left, has_begun, follower } = *playing;
    playing.has_begun = true;
    if has_begun {
        playing.cycles_left = cycles_left.saturating_sub(1);
        if let Some(settings) = voice(os, channel).next_settings.take() {
            apply(os, channel, settings);
        }
        release_watchers(os, channel, 0)?;
        if cycles_left == 1 {
            voice(os, channel).playing = None;
            io::complete(os, write, 0)?;
            match follower {
                Some(_) => promote(os, channel, true)?,
                None => halt(os, channel),
            }
        }
    }
    os.charge(150);
    run(os, channel.bit())
}

fn catch_up(os: &mut Context, channel: Channel) -> Result<()> {
    if voice(os, channel).is_running { serve(os, channel) } else { Ok(()) }
}

/// Ends the write in progress without replying to it.
fn cut_short(os: &mut Context, channel: Channel, watchers_error: i8) -> Result<Option<Request>> {
    halt(os, channel);
    voice(os, channel).next_settings = None;
    release_watchers(os, channel, watchers_error)?;
    Ok(voice(os, channel).playing.take().map(|playing| playing.write))
}

fn flush(os: &mut Context, channel: Channel) -> Result<()> {
    let writes = cut_short(os, channel, IOERR_ABORTED)?.into_iter().chain(voice(os, channel).queued.take()).collect();
    request_queue::complete_all(os, writes, IOERR_ABORTED)
}

/// Silences a channel, whoever has been driving it, and takes its interrupt.
pub fn reset(os: &mut Context, channel: Channel) -> Result<()> {
    flush(os, channel)?;
    voice(os, channel).is_stopped = false;
    channel.switch_off(os);
    channel.take_request(os);
    channel.set_volume(os, 0);
    channel.detach(os);
    if voice(os, channel).handler.is_null() {
        voice(os, channel).handler = new_interrupt(os, &AUDIO, CycleBegan.address(), Ptr::at(channel.0))?;
    }
    let handler = voice(os, channel).handler;
    interrupts::set_int_vector(os, channel.interrupt(), handler).map(drop)
}

/// Does a command on a set of channels, and says whether the request is being held.
pub fn command(os: &mut Context, request: Request, command: u16, set: u32) -> Result<bool> {
    let (at_cycle_end, mut is_held) = (has_flag(os, request, ADIOF_SYNCCYCLE), false);
    if command == CMD_WRITE && set != 0 {
        // A write that is sent again before it has ended starts afresh.
        withdraw(os, request)?;
    }
    for channel in Channel::each(set) {
        catch_up(os, channel)?;
        let (settings, voice) = (settings(os, request), voice(os, channel));
        match (command, &mut voice.playing) {
            (CMD_RESET, _) => reset(os, channel)?,
            (CMD_FLUSH, _) => flush(os, channel)?,
            (CMD_READ, playing) => {
                let write = playing.map_or(Ptr::NULL, |playing| playing.write.cast());
                os.set(request.data(), write);
            }
            (CMD_WRITE, _) => {
                voice.queued.push(request);
                is_held = true;
            }
            (CMD_STOP, _) => {
                voice.is_stopped = true;
                halt(os, channel);
            }
            (CMD_START, _) => voice.is_stopped = false,
            (ADCMD_FINISH, Some(playing)) if at_cycle_end => playing.cycles_left = 1,
            (ADCMD_FINISH, Some(_)) => {
                let write = cut_short(os, channel, 0)?;
                request_queue::complete_all(os, write.into_iter().collect(), 0)?;
            }
            (ADCMD_PERVOL, Some(_)) if at_cycle_end => voice.next_settings = Some(settings),
            (ADCMD_PERVOL, _) => apply(os, channel, settings),
            (ADCMD_WAITCYCLE, Some(_)) => {
                voice.watchers.push(request);
                is_held = true;
            }
            _ => {}
        }
    }
    if is_held {
        io::defer(os, request);
    }
    run(os, set).map(|()| is_held)
}

/// Removes a write or a wait request without replying to it, and says whether it was found.
pub fn withdraw(os: &mut Context, request: Request) -> Result<bool> {
    let mut was_held = false;
    for channel in Channel::each(ALL_CHANNELS) {
        let is_playing = |voice: &Voice| voice.playing.is_some_and(|playing| playing.write == request);
        // A write that Paula has just latched must be marked as playing. One that has finished is left for the caller
        // to end.
        if !is_playing(voice(os, channel)) {
            catch_up(os, channel)?;
        }
        let voice = voice(os, channel);
        was_held |= voice.queued.remove(request) | voice.watchers.remove(request);
        if is_playing(voice) {
            was_held |= cut_short(os, channel, IOERR_ABORTED)?.is_some();
        }
        run(os, channel.bit())?;
    }
    Ok(was_held)
}
