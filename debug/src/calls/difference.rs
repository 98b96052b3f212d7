//! How one making of a call differs from another.

use std::collections::BTreeMap;

use super::channels::is_on;
use super::{Call, RecordedBlit, Registers, Run};

impl Call {
    /// How its registers, writes and blits differ from those of `recorded`, a line for each. Time is not compared.
    pub fn differences(&self, recorded: &Self) -> Vec<String> {
        let mut lines = match (&self.exit, &recorded.exit) {
            (Some(now), Some(then)) => {
                let pairs = Registers::NAMES.iter().zip(now.registers.0.iter().zip(&then.registers.0));
                let differing = pairs.filter(|(_, (now, then))| now != then);
                differing.map(|(name, (now, then))| format!("{name} is {now:08x}, and was {then:08x}")).collect()
            }
            (None, None) => Vec::new(),
            (Some(_), None) => vec!["it returns, and did not".into()],
            (None, Some(_)) => vec!["it does not return, and did".into()],
        };
        lines.extend(in_writes(&self.writes, &recorded.writes));
        lines.extend(in_blits(&self.blits, &recorded.blits));
        lines
    }
}

pub(super) fn bytes(runs: &[Run]) -> BTreeMap<u32, u8> {
    runs.iter().flat_map(Run::each).collect()
}

fn in_writes(runs: &[Run], recorded: &[Run]) -> Option<String> {
    let (now, then) = (bytes(runs), bytes(recorded));
    let addresses = now.keys().chain(then.keys().filter(|address| !now.contains_key(address)));
    let differing: Vec<u32> = addresses.copied().filter(|address| now.get(address) != then.get(address)).collect();
    let first = *differing.iter().min()?;
    let holds_it = |run: &&Run| (first.wrapping_sub(run.address) as usize) < run.bytes.0.len();
    let run = runs.iter().chain(recorded).find(holds_it)?;
    let place =
        Run { address: first, offset: run.offset.wrapping_add_unsigned(first - run.address), ..run.clone() }.place();
    let [now, then] = [now, then].map(|it| it.get(&first).map_or("not written".into(), |byte| format!("{byte:02x}")));
    let count = match differing.len() {
        1 => "1 written byte differs".into(),
        count => format!("{count} written bytes differ"),
    };
    Some(format!("{count}: {place} is {now}, and was {then}"))
}

/// What a channel that is off holds has no effect, and may have been left by the caller's own blits.
fn in_blits(now: &[RecordedBlit], then: &[RecordedBlit]) -> Option<String> {
    if now.len() != then.len() {
        return Some(format!("the number of blits is {}, and was {}", now.len(), then.len()));
    }
    let compared = |blit: &RecordedBlit| {
        let channel = |n: usize| (is_on(blit.bltcon0, n)).then_some(blit.pointers[n]);
        (blit.bltcon0, blit.bltcon1, blit.width, blit.height, [0, 1, 2, 3].map(channel))
    };
    let first = now.iter().zip(then).position(|(now, then)| compared(now) != compared(then))?;
    Some(format!("blit {} of {} is the first to differ, from {}", first + 1, now.len(), now[first].location))
}
