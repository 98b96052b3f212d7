//! `ParseDate`.

use spellbound_amiga::dos::DateStamp;

use super::characters::is_space;
use super::strings::*;
use super::types::Locale;
use crate::dos::date_stamp::{TICKS_PER_SECOND, write_date};
use crate::dos::date_to_str::months;
use crate::prelude::*;
use crate::utility::Hook;

type Loc = Ptr<Locale>;
type Stamp = Ptr<DateStamp>;

declare! {
    functions {
        -162 ParseDate(locale: Loc = A0, date: Stamp = A1, template: Text = A2, hook: Ptr<Hook> = A3) -> bool
            = parse_date;
    }
    steps {
        DateCharacterGot(locale: Loc, date: Stamp, template: Text, hook: Ptr<Hook>, length: u32) -> bool = got;
    }
}

/// The input is gathered on the stack, and anything longer is no date.
const MAX_INPUT_LEN: u32 = 128;
const FIRST_YEAR: u32 = 1978;

fn parse_date(os: &mut Context, locale: Loc, date: Stamp, template: Text, hook: Ptr<Hook>) -> Flow<bool> {
    if hook.is_null() {
        return Flow::Done(false);
    }
    os.reserve::<u8>(MAX_INPUT_LEN);
    get(os, DateCharacterGot(locale, date, template, hook, 0))
}

fn get(os: &Context, step @ DateCharacterGot(locale, _, _, hook, _): DateCharacterGot) -> Flow<bool> {
    Flow::call(Call::to(os.get(hook.entry())).with(Reg::A0, hook).with(Reg::A1, locale).with(Reg::A2, 0), step)
}

fn got(os: &mut Context, locale: Loc, date: Stamp, template: Text, hook: Ptr<Hook>, length: u32) -> Result<Flow<bool>> {
    let character = os.returned.d0::<u8>();
    if character != 0 && length < MAX_INPUT_LEN {
        os.set(os.sp::<u8>().index(length), character);
        return Ok(get(os, DateCharacterGot(locale, date, template, hook, length + 1)));
    }
    let input = os.read_block(os.sp(), length)?;
    os.release(MAX_INPUT_LEN);
    let stamp = parse(&os.text_bytes(template), Input(&input)).filter(|_| character == 0);
    if let Some(stamp) = stamp.filter(|_| !date.is_null()) {
        write_date(os, date, stamp);
    }
    Ok(Flow::Done(stamp.is_some()))
}

struct Input<'a>(&'a [u8]);

impl Input<'_> {
    fn skip_spaces(&mut self) {
        self.0 = &self.0[self.0.iter().take_while(|&&byte| is_space(byte)).count()..];
    }

    fn take(&mut self, text: &[u8]) -> bool {
        let split = self.0.split_at_checked(text.len()).filter(|(start, _)| latin1::same_name(start, text));
        split.map(|(_, rest)| self.0 = rest).is_some()
    }

    /// Which of the words comes next.
    fn word(&mut self, words: &[&str]) -> Option<u32> {
        words.iter().position(|word| self.take(word.as_bytes())).map(|index| index as u32)
    }

    fn number(&mut self, max_digits: usize, range: std::ops::RangeInclusive<u32>) -> Option<u32> {
        self.skip_spaces();
        let digits;
        (digits, self.0) = self.0.split_at(self.0.iter().take(max_digits).take_while(|it| it.is_ascii_digit()).count());
        latin1::decode(digits).parse().ok().filter(|number| range.contains(number))
    }
}

/// What the template leaves out is taken from the first moment of 1978.
fn parse(mut template: &[u8], mut input: Input) -> Option<spellbound_media::DateStamp> {
    let (mut year, mut month, mut day, mut hour, mut minute, mut second) = (FIRST_YEAR, 1, 1, 0, 0, 0);
    let mut half_day = None;
    while let Some(&byte) = template.split_off_first() {
        match (byte, if byte == b'%' { *template.split_off_first()? } else { byte }) {
            (b'%', b'a') => _ = input.word(&SHORT_WEEKDAYS)?,
            (b'%', b'A') => _ = input.word(&WEEKDAYS)?,
            (b'%', b'b' | b'h') => month = input.word(&SHORT_MONTHS)? + 1,
            (b'%', b'B') => month = input.word(&MONTHS)? + 1,
            (b'%', b'd' | b'e') => day = input.number(2, 1..=31)?,
            (b'%', b'H' | b'q') => hour = input.number(2, 0..=23)?,
            (b'%', b'I' | b'Q') => hour = input.number(2, 1..=12)?,
            (b'%', b'm') => month = input.number(2, 1..=12)?,
            (b'%', b'M') => minute = input.number(2, 0..=59)?,
            (b'%', b'p') => half_day = Some(input.word(&HALF_DAYS)?),
            (b'%', b'S') => second = input.number(2, 0..=59)?,
            (b'%', b'y') => year = FIRST_YEAR + (input.number(2, 0..=99)? + 100 - FIRST_YEAR % 100) % 100,
            (b'%', b'Y') => year = input.number(4, FIRST_YEAR..=9999)?,
            (_, literal) if is_space(literal) => input.skip_spaces(),
            (_, literal) => input.take(&[literal]).then_some(())?,
        }
    }
    input.skip_spaces();
    let (.., days) = months().find(|found| (found.0, found.1) == (year, month)).filter(|_| input.0.is_empty())?;
    let hour = half_day.filter(|_| hour <= 12).map_or(hour, |half| hour % 12 + 12 * half);
    let days = Some(days.start + day - 1).filter(|number| days.contains(number))?;
    Some(spellbound_media::DateStamp { days, minute: 60 * hour + minute, tick: second * TICKS_PER_SECOND })
}
