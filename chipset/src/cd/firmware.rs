//! The drive's own microcontroller, a Chinon O-658, which Akiko talks to a byte at a time.
//!
//! ```text
//! command   | count:4 code:4 | parameters | checksum |      the bytes of either add up to $FF
//! reply     | the same byte  | status ... | checksum |      one that nobody asked for has count 0
//! ```
//!
//! There is no data sheet. This follows cd32load's notes and drivers, AROS's `cd.device`, and what WinUAE and
//! Copperline record of Commodore's ROM.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::subcode::{self, FRAMES_BEFORE_BLOCK_0, SUBCODE_FRAME};
use super::{AUDIO_SECTOR, Drive, FULL_VOLUME};
use crate::hardware::{ColourClock, MAX_TIME, NEVER};

const NOTHING: u8 = 0;
const STOP: u8 = 1;
const PAUSE: u8 = 2;
const UNPAUSE: u8 = 3;
/// Reads data, plays sound or reads the table of contents.
const PLAY: u8 = 4;
const LED: u8 = 5;
const SUBQ: u8 = 6;
const IDENTIFY: u8 = 7;
const MEDIA_CHANGE: u8 = 10;
/// Bytes in the command with each code, checksum included. Higher codes are refused at their first byte.
const LENGTHS: [usize; 11] = [2, 3, 2, 2, 13, 3, 2, 2, 5, 2, 3];

const DOOR_CLOSED: u8 = 0x01;
const SPINNING: u8 = 0x02;
const PLAYING: u8 = 0x08;
const SEEKING: u8 = 0x40;
const ERROR: u8 = 0x80;
const BAD_CHECKSUM: u8 = 0x88;
const NO_DISC: u8 = 0xf8;
/// Commodore's ROM colour_registers at the low two bits of this, and AROS at all of it.
const DISC_PRESENT: u8 = 0x83;
const IDENTITY: &[u8] = b"CHINON  O-658-2 24";

/// About a millisecond. Drivers arm their interrupts after sending a command, and count on the reply coming later.
const TURNAROUND: ColourClock = 3_547;
/// The lead-in holds each entry in three sectors running.
const TOC_REPEATS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Job {
    #[default]
    Idle,
    /// This many sectors of the lead-in have been reported.
    Toc(usize),
    /// The sector at this disc time is the next to come. A read goes on for as long as Akiko takes its sectors.
    Read(u32),
    /// The head is on its way to the first sector of a play.
    Cue,
    Play,
    /// A play has ended with this status, which has yet to be reported.
    Ended(u8),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Firmware {
    /// Whether it has reported if there is a disc, which it does before anything else.
    awake: bool,
    command: Vec<u8>,
    /// When the command is carried out, once all its bytes have come.
    executes_at: Option<ColourClock>,
    reply: VecDeque<u8>,
    job: Job,
    /// When the job takes its next step.
    job_due: ColourClock,
    double_speed: bool,
    muted: bool,
}

impl Firmware {
    /// Whether it will take a byte of a command.
    pub fn accepts_command(&self) -> bool {
        self.awake && self.executes_at.is_none() && self.reply.is_empty()
    }

    pub fn receive_command_byte(&mut self, byte: u8, now: ColourClock) {
        if self.executes_at.is_some() {
            return;
        }
        self.command.push(byte);
        if LENGTHS.get(usize::from(self.command[0] & 15)).is_none_or(|&length| self.command.len() == length) {
            self.executes_at = Some(now + TURNAROUND);
        }
    }

    pub fn has_reply(&self) -> bool {
        !self.reply.is_empty()
    }

    pub fn next_reply_byte(&mut self) -> Option<u8> {
        self.reply.pop_front()
    }

    /// Whether it has been told to play sound, and has not finished.
    pub fn is_playing(&self) -> bool {
        matches!(self.job, Job::Cue | Job::Play)
    }

    pub fn is_muted(&self) -> bool {
        self.muted
    }

    /// Follows the console's mute line.
    pub fn mute(&mut self, muted: bool, drive: &mut Drive) {
        self.muted = muted;
        if self.is_playing() {
            drive.set_volume(if muted { 0 } else { FULL_VOLUME });
        }
    }

    /// When [`Firmware::run`] next has something to do. It sends one packet at a time, so an unread reply holds it up.
    pub fn due(&self) -> ColourClock {
        let playing = if self.job == Job::Play { self.job_due } else { NEVER };
        let speaking = match self.job {
            _ if self.has_reply() => NEVER,
            _ if !self.awake => 0,
            Job::Toc(_) | Job::Cue | Job::Ended(_) => self.executes_at.unwrap_or(self.job_due),
            _ => self.executes_at.unwrap_or(NEVER),
        };
        playing.min(speaking)
    }

    /// Does what is due. Returns the subchannels of a sector that has begun to play.
    pub fn run(&mut self, drive: &mut Drive) -> Option<[u8; SUBCODE_FRAME]> {
        let played = (self.job == Job::Play && self.job_due <= drive.now).then(|| self.play_on(drive)).flatten();
        if self.due() > drive.now {
            return played;
        }
        if !std::mem::replace(&mut self.awake, true) {
            if drive.has_disc() {
                self.queue_reply(&[MEDIA_CHANGE, DISC_PRESENT]);
            }
        } else if self.executes_at.take().is_some() {
            let command = std::mem::take(&mut self.command);
            self.execute(&command, drive);
        } else {
            self.report(drive);
        }
        played
    }

    /// When the next sector of a read has passed the head.
    pub fn sector_due(&self) -> ColourClock {
        if let Job::Read(_) = self.job { self.job_due } else { NEVER }
    }

    /// The next sector of a read, and its subchannels. Where there is no data, it has a header and fails its checks.
    pub fn next_sector(&mut self, drive: &mut Drive) -> Option<([u8; AUDIO_SECTOR], [u8; SUBCODE_FRAME])> {
        let Job::Read(time) = self.job else { return None };
        let block = time.checked_sub(FRAMES_BEFORE_BLOCK_0);
        let sector = block.and_then(|block| drive.data(block)).unwrap_or_else(|| {
            let mut blank = [0; AUDIO_SECTOR];
            blank[1..11].fill(0xff);
            blank[12..15].copy_from_slice(&subcode::msf(time));
            blank[15] = 1;
            blank
        });
        self.read_from(time.saturating_add(1), drive);
        Some((sector, subcode::frame(drive.toc().position(block.unwrap_or(0)))))
    }

    fn read_from(&mut self, time: u32, drive: &mut Drive) {
        let passed = drive.read(time.saturating_sub(FRAMES_BEFORE_BLOCK_0), 1, self.double_speed);
        (self.job, self.job_due) = (Job::Read(time), passed.max(drive.now + self.sector_time(drive)));
    }

    fn sector_time(&self, drive: &Drive) -> ColourClock {
        drive.rate / if self.double_speed { 150 } else { 75 }
    }

    fn play_on(&mut self, drive: &mut Drive) -> Option<[u8; SUBCODE_FRAME]> {
        if !drive.playing() {
            drive.stop();
            self.job = Job::Ended(0);
            return None;
        }
        self.job_due = ((drive.now * 75 / drive.rate + 1) * drive.rate).div_ceil(75);
        (!drive.paused).then(|| subcode::frame(drive.toc().position(drive.position())))
    }

    fn queue_reply(&mut self, packet: &[u8]) {
        self.reply.extend(packet);
        self.reply.push_back(!sum(packet));
    }

    fn reply_with_q(&mut self, first: u8, status: u8, q: subcode::Q) {
        self.queue_reply(&[&[first, status, 0], &q[..], &[0, 0]].concat());
    }

    /// Tells the host of the job's progress, unasked.
    fn report(&mut self, drive: &mut Drive) {
        match self.job {
            Job::Toc(sectors) => {
                let Some(mut q) = drive.toc().entry(sectors / TOC_REPEATS) else { return self.job = Job::Idle };
                // The lead-in's own clock, which runs towards 100 minutes.
                q[3..6].copy_from_slice(&subcode::msf((99 * 60 + 24) * 75 + sectors as u32));
                self.reply_with_q(SUBQ, PLAYING | SPINNING, q);
                (self.job, self.job_due) = (Job::Toc(sectors + 1), self.job_due + self.sector_time(drive));
            }
            Job::Cue => {
                self.queue_reply(&[PLAY, PLAYING | SPINNING | DOOR_CLOSED]);
                self.job = Job::Play;
            }
            Job::Ended(status) => {
                self.queue_reply(&[PLAY, status | DOOR_CLOSED]);
                self.job = Job::Idle;
            }
            Job::Idle | Job::Read(_) | Job::Play => {}
        }
    }

    fn execute(&mut self, command: &[u8], drive: &mut Drive) {
        let (first, playing) = (command[0], self.is_playing());
        match first & 15 {
            _ if command.len() == 1 => self.queue_reply(&[first & 0xf0 | LED, ERROR | DOOR_CLOSED]),
            _ if sum(command) != 0xff => self.queue_reply(&[first & 0xf0 | LED, BAD_CHECKSUM | DOOR_CLOSED]),
            NOTHING => self.queue_reply(&[first]),
            STOP | PAUSE | UNPAUSE if !drive.has_disc() => self.queue_reply(&[first, NO_DISC | DOOR_CLOSED]),
            PLAY if !drive.has_disc() => self.queue_reply(&[first, DOOR_CLOSED]),
            STOP => {
                drive.stop();
                self.job = Job::Idle;
                self.queue_reply(&[first, 0]);
            }
            code @ (PAUSE | UNPAUSE) => {
                drive.pause(playing && code == PAUSE);
                if code == PAUSE && matches!(self.job, Job::Toc(_)) {
                    self.job = Job::Idle;
                }
                self.queue_reply(&[first, if playing { PLAYING | DOOR_CLOSED } else { DOOR_CLOSED }]);
            }
            PLAY => {
                let status = self.begin(command, drive);
                self.queue_reply(&[first, status]);
            }
            LED if command[1] & 0x80 != 0 => self.queue_reply(&[first, command[1] & 1]),
            SUBQ if playing => self.reply_with_q(first, 0, drive.toc().position(drive.position())),
            SUBQ => self.reply_with_q(first, 0, subcode::Q::default()),
            IDENTIFY => self.queue_reply(&[&[first, DOOR_CLOSED], IDENTITY].concat()),
            _ => {}
        }
    }

    /// Starts the job that a `PLAY` command asks for, and returns the status to answer with.
    fn begin(&mut self, command: &[u8], drive: &mut Drive) -> u8 {
        let [start, end] = [1, 4].map(|at| subcode::frames([command[at], command[at + 1], command[at + 2]]));
        self.double_speed = command[8] & 0x40 != 0;
        drive.stop();
        drive.pause(false);
        if command[7] & 0x80 != 0 {
            self.read_from(start, drive);
            return SPINNING;
        }
        self.job_due = drive.now + self.sector_time(drive);
        let Some(start) = start.checked_sub(FRAMES_BEFORE_BLOCK_0) else {
            self.job = Job::Toc(0);
            return 0;
        };
        let toc = drive.toc();
        if toc.is_audio(start) {
            // An end that lies before the start is never reached.
            let end = end.checked_sub(FRAMES_BEFORE_BLOCK_0).filter(|&end| end >= start).unwrap_or(u32::MAX);
            let begins = drive.play(start, end.min(toc.lead_out()));
            (self.job, self.job_due) = (Job::Cue, self.job_due.max(begins));
            self.mute(self.muted, drive);
        } else {
            self.job = Job::Ended(ERROR);
        }
        SEEKING | SPINNING
    }

    pub fn is_valid(&self) -> bool {
        let length = self.command.first().map(|first| LENGTHS.get(usize::from(first & 15)).copied().unwrap_or(1));
        let command_fits = match self.executes_at {
            Some(_) => length == Some(self.command.len()),
            None => length.is_none_or(|length| self.command.len() < length),
        };
        command_fits && self.job_due < MAX_TIME && !matches!(self.job, Job::Toc(0x1_0000..))
    }
}

fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, &byte| sum.wrapping_add(byte))
}
