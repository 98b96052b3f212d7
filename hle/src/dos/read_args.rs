//! `ReadArgs` and its helpers.

use super::buffered_io::MAX_LINE_LEN;
use super::con::reading::{self, Want};
use super::dos_list::chain;
use super::errors::{DosError, DosResult, allocate, set_io_err};
use super::process::input;
use super::template::{Arguments, Item};
use super::{buffered_io, con, files, template};
use crate::exec::alloc_vec::free_vec;
use crate::prelude::*;

declare! {
    functions {
        -798 ReadArgs(template: Text = D1, array: Ptr<u32> = D2, given: Ptr<RdArgs> = D3) -> Ptr<RdArgs> = read_args;
        -804 FindArg(template: Text = D1, keyword: Text = D2) -> i32 = find_arg;
        -810 ReadItem(buffer: Ptr = D1, size: u32 = D2, source: Ptr<RdArgs> = D3) -> i32
            = |os: &mut Context, buffer, size, source| {
                let (file, want) = (input(os), wanted(os, source));
                reading::when_ready(os, ReadItem, file, want, |os| read_item(os, buffer, size, source))
            };
        -816 StrToLong(text: Text = D1, value: Ptr<i32> = D2) -> i32 = str_to_long;
        -858 FreeArgs(arguments: Ptr<RdArgs> = D1) -> () = free_args;
    }
}

layout! {
    /// Its first three fields are a `CSource`.
    RdArgs[32] {
        0 source: Ptr,
        4 length: u32,
        8 position: u32,
        12 blocks: Ptr<Block>,
        16 buffer: Ptr,
        20 buffer_size: u32,
        24 ext_help: Text,
        28 flags: u32,
    }

    /// What one `ReadArgs` allocates: a structure for a caller that gave none, and the results.
    Block[40] {
        0 next: Ptr<Block>,
        4 own: RdArgs,
        36 results: u8,
    }
}

const RDAF_NOALLOC: u32 = 1 << 1;
const RDAF_NOPROMPT: u32 = 1 << 2;

/// Takes a line from the source's string, or from the input if it has none.
fn next_line(os: &mut Context, source: Ptr<RdArgs>) -> DosResult<String> {
    if source.is_null() || os.get(source.source()).is_null() {
        return Ok(latin1::decode(&buffered_io::read_line(os, input(os), MAX_LINE_LEN)?));
    }
    let position = os.get(source.position());
    let bytes = os.read_block(
        os.get(source.source()).index(position),
        os.get(source.length()).saturating_sub(position).min(MAX_LINE_LEN as u32),
    )?;
    let line = bytes
        .split(|&byte| byte == 0)
        .next()
        .and_then(|text| text.split_inclusive(|&byte| byte == b'\n').next())
        .unwrap_or_default();
    os.add(source.position(), line.len() as i32);
    Ok(latin1::decode(line))
}

/// How far the user has come with a line of arguments.
pub enum Prompted {
    Complete(String),
    /// The rest can be read after this call.
    Pending(Call, String),
}

/// While a line ends in a lone `?`, this shows a prompt and goes on reading from the input. The first prompt is for the
/// first `?`, and the second for every later one.
pub fn answer_prompts(os: &mut Context, prompts: [&str; 2], mut line: String, may_wait: bool) -> DosResult<Prompted> {
    let mut prompt = prompts[0];
    while let Some(before) =
        line.trim_end().strip_suffix('?').filter(|before| before.is_empty() || before.ends_with([' ', '\t']))
    {
        buffered_io::print(os, &format!("{prompt}: "))?;
        prompt = prompts[1];
        if may_wait && let Some(call) = reading::wait(os, input(os), Want::LINE)? {
            return Ok(Prompted::Pending(call, before.into()));
        }
        line = format!("{before}{}", next_line(os, Ptr::NULL)?);
        if line.len() > MAX_LINE_LEN {
            return Err(DosError::LineTooLong.into());
        }
    }
    Ok(Prompted::Complete(line))
}

fn setting(os: &Context, given: Ptr<RdArgs>, field: Ptr<u32>) -> u32 {
    if given.is_null() { 0 } else { os.get(field) }
}

/// What must be waiting in the input before a line can be taken from this source.
fn wanted(os: &Context, source: Ptr<RdArgs>) -> Want {
    if setting(os, source, source.source().cast()) == 0 { Want::LINE } else { Want::Bytes(0) }
}

fn read_args(os: &mut Context, template: Text, array: Ptr<u32>, given: Ptr<RdArgs>) -> DosResult<Flow<Ptr<RdArgs>>> {
    let (file, want) = (input(os), wanted(os, given));
    if let Some(call) = reading::wait(os, file, want)? {
        return Ok(reading::restart(call, ReadArgs));
    }
    // A line that does not come whole from the buffer was typed in answer to a prompt.
    let is_answer = want == Want::LINE
        && con::port_of(os, files::id(os, file)).is_some()
        && !buffered_io::buffered(os, file)?.contains(&b'\n');
    let (template, mut line) = (os.text(template), next_line(os, given)?);
    if setting(os, given, given.flags()) & RDAF_NOPROMPT == 0 {
        let help =
            Ptr::<u8>::at(setting(os, given, given.ext_help().cast())).non_null().map(|help| os.text(Text(help)));
        let help = help.as_deref().unwrap_or(&template);
        line = match answer_prompts(os, [if is_answer { help } else { &template }, help], line, want == Want::LINE)? {
            Prompted::Complete(line) => line,
            Prompted::Pending(call, so_far) => {
                buffered_io::push_back(os, file, &latin1::encode(&so_far))?;
                return Ok(reading::restart(call, ReadArgs));
            }
        };
    }
    store_args(os, &template, &line, array, given).map(Flow::Done)
}

fn store_args(
    os: &mut Context,
    template: &str,
    line: &str,
    array: Ptr<u32>,
    given: Ptr<RdArgs>,
) -> DosResult<Ptr<RdArgs>> {
    let flags = setting(os, given, given.flags());
    os.charge(40 * (template.len() + line.len()) as u32);
    let parsed = Arguments::parse(template, line)?;
    let size = lay_out(&parsed, Ptr::NULL).0.len() as u32;
    let own_buffer = Ptr::<u8>::at(setting(os, given, given.buffer().cast()))
        .non_null()
        .filter(|it| it.address() % 2 == 0 && os.get(given.buffer_size()) >= size);
    let (result, place) = match own_buffer {
        Some(buffer) => (given, buffer),
        None if flags & RDAF_NOALLOC != 0 => return Err(DosError::NoFreeStore.into()),
        None => {
            let block = allocate::<Block>(os, Block::SIZE + size)?;
            let result = given.non_null().unwrap_or(block.own());
            let earlier = os.replace(result.blocks(), block);
            os.set(block.next(), earlier);
            (result, block.results())
        }
    };
    let (bytes, values) = lay_out(&parsed, place);
    os.write_block(place, &bytes);
    for ((option, value), slot) in parsed.options.iter().zip(values).zip((0..).map(|index| array.index(index))) {
        match option.words.len() {
            0 => {}
            count if option.is('T') => os.set(slot, DosBool((os.get(slot) != 0) ^ (count % 2 == 1)).raw()),
            _ => os.set(slot, value),
        }
    }
    set_io_err(os, 0);
    Ok(result)
}

/// The strings, numbers and lists as they would lie at `place`, and what each option's slot gets.
fn lay_out(parsed: &Arguments, place: Ptr) -> (Vec<u8>, Vec<u32>) {
    let mut bytes = Vec::new();
    let mut put = |item: Vec<u8>| {
        let address = place.index(bytes.len() as u32).address();
        bytes.extend(item);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        address
    };
    let mut values = Vec::new();
    for option in &parsed.options {
        if option.is('S') || option.is('T') || option.words.is_empty() {
            values.push(u32::MAX);
            continue;
        }
        let stored = |word: &String| match template::number(word).filter(|_| option.is('N')) {
            Some(number) => number.to_be_bytes().into(),
            None => latin1::encode(&format!("{word}\0")),
        };
        let addresses: Vec<_> = option.words.iter().map(stored).map(&mut put).collect();
        values.push(if option.is('M') {
            put(addresses.into_iter().chain([0]).flat_map(u32::to_be_bytes).collect())
        } else {
            addresses[0]
        });
    }
    (bytes, values)
}

fn free_args(os: &mut Context, arguments: Ptr<RdArgs>) -> Result<()> {
    if arguments.is_null() {
        return Ok(());
    }
    let first = os.replace(arguments.blocks(), Ptr::NULL);
    chain(first, |block| os.get(block.next()))?.into_iter().try_for_each(|block| free_vec(os, block))
}

fn find_arg(os: &mut Context, template: Text, keyword: Text) -> i32 {
    template::find(&os.text(template), &os.text(keyword)).map_or(-1, |index| index as i32)
}

fn read_item(os: &mut Context, buffer: Ptr, size: u32, source: Ptr<RdArgs>) -> DosResult<i32> {
    let line = next_line(os, source)?;
    let mut rest = line.as_str();
    let item = template::item(&mut rest);
    let unread = latin1::encode(rest);
    if source.is_null() || os.get(source.source()).is_null() {
        buffered_io::push_back(os, input(os), &unread)?;
    } else {
        os.add(source.position(), -(unread.len() as i32));
    }
    let (word, kind) = match item {
        Ok(Item::Equal) => (String::new(), -2),
        Err(_) => (String::new(), -1),
        Ok(Item::Nothing) => (String::new(), 0),
        Ok(Item::Bare(word)) => (word, 1),
        Ok(Item::Quoted(word)) => (word, 2),
    };
    Ok(if os.write_text(buffer, size, &word) { kind } else { -1 })
}

fn str_to_long(os: &mut Context, text: Text, value: Ptr<i32>) -> i32 {
    let found = template::leading_number(&os.text(text));
    os.set(value, found.map_or(0, |(number, _)| number));
    found.map_or(-1, |(_, length)| length as i32)
}
