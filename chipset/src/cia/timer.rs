//! One of a CIA's two 16-bit interval timers.
//!
//! The count and the load each reach the counter through two flip-flops, as Wolfgang Lorenz's "A Software Model of the
//! CIA6526" describes. The timer runs out when a count is about to reach a counter of zero. That count reloads it, and
//! so a timer that counts E clocks shows its latch twice and never shows zero:
//!
//! ```text
//! E clocks after the write    1  2  3  4  5  6  7  8  9
//! START, with a latch of 3    3  3  2  1  3* 3  2  1  3*      * runs out
//! START and LOAD              .  3  3  2  1  3* 3  2  1
//! ```

use serde::{Deserialize, Serialize};

const START: u8 = 0x01;
const PBON: u8 = 0x02;
const TOGGLE: u8 = 0x04;
const ONE_SHOT: u8 = 0x08;
const LOAD: u8 = 0x10;

/// What is on its way to the counter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Pipeline {
    /// The input was active in the last clock.
    count_seen: bool,
    /// The next clock decrements the counter.
    count_due: bool,
    /// A load has been asked for since the last clock.
    load_asked: bool,
    /// The next clock loads the counter.
    load_due: bool,
    /// The last clock loaded the counter, which follows the latch until the next.
    loading: bool,
    /// `RUNMODE` in the last clock. Clearing the bit takes that long to stop a one-shot from being one.
    was_one_shot: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Timer {
    pub counter: u16,
    pub control: u8,
    latch: u16,
    #[serde(default)]
    pipeline: Pipeline,
    toggle: bool,
    pulse: bool,
}

impl Default for Timer {
    fn default() -> Self {
        Self { counter: 0xffff, control: 0, latch: 0xffff, pipeline: Pipeline::default(), toggle: false, pulse: false }
    }
}

impl Timer {
    fn started(&self) -> bool {
        self.control & START != 0
    }

    fn is_one_shot(&self) -> bool {
        self.control & ONE_SHOT != 0
    }

    fn set_latch(&mut self, latch: u16) {
        self.latch = latch;
        if self.pipeline.loading {
            self.counter = latch;
        }
    }

    pub fn write_low(&mut self, value: u8) {
        self.set_latch(self.latch & 0xff00 | u16::from(value));
    }

    /// This loads a stopped timer. In one-shot mode the 8520 loads and starts it, whether it is stopped or not.
    pub fn write_high(&mut self, value: u8) {
        self.set_latch(self.latch & 0x00ff | u16::from(value) << 8);
        self.pipeline.load_asked |= !self.started();
        if self.is_one_shot() {
            self.write_control(self.control | LOAD | START);
        }
    }

    pub fn write_control(&mut self, value: u8) {
        self.toggle |= value & START != 0 && !self.started();
        self.pipeline.load_asked |= value & LOAD != 0;
        self.control = value & !LOAD;
    }

    /// One E clock, in which the timer's input is `counted` or not. Returns whether it ran out.
    pub fn tick(&mut self, counted: bool) -> bool {
        let (was, is_one_shot) = (self.pipeline, self.is_one_shot());
        self.counter = self.counter.wrapping_sub(was.count_due.into());
        self.pulse = was.count_seen && self.counter == 0;
        self.toggle ^= self.pulse;
        if self.pulse && (is_one_shot || was.was_one_shot) {
            self.control &= !START;
        }
        let loading = was.load_due || self.pulse;
        if loading {
            self.counter = self.latch;
        }
        self.pipeline = Pipeline {
            count_seen: counted && self.started(),
            count_due: was.count_seen && !loading,
            load_asked: false,
            load_due: was.load_asked,
            loading,
            was_one_shot: is_one_shot,
        };
        self.pulse
    }

    /// How many clocks will pass, at least, before it runs out, if every one is `counted`, or none is.
    pub fn ticks_before_underflow(&self, counted: bool) -> u64 {
        match () {
            () if !(self.pipeline.count_seen || counted && self.started()) => u64::MAX,
            () if self.pipeline.load_asked || self.pipeline.load_due => 0,
            () => self.counter.saturating_sub(1).into(),
        }
    }

    /// How many of those clocks will do nothing but count down.
    pub fn quiet_ticks(&self, counted: bool) -> u64 {
        let counts = counted && self.started();
        let steady =
            Pipeline { count_seen: counts, count_due: counts, was_one_shot: self.is_one_shot(), ..Pipeline::default() };
        if self.pipeline == steady && !self.pulse { self.ticks_before_underflow(counted) } else { 0 }
    }

    /// Passes over clocks that are known to be quiet.
    pub fn skip(&mut self, ticks: u64) {
        if self.pipeline.count_due {
            self.counter -= ticks as u16;
        }
    }

    /// The level on the timer's port B pin, if it drives it.
    pub fn output(&self) -> Option<bool> {
        (self.control & PBON != 0).then_some(if self.control & TOGGLE != 0 { self.toggle } else { self.pulse })
    }
}
