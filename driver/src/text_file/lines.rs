//! The lines of a text that may be long or still on its way, such as a batch, or commands from a pipe.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use spellbound_media::text::{decode, utf16_order};

use crate::error::{Error, Result};

/// Room for all of chip RAM in hexadecimal, several times over.
const MAX_LINE_MEGABYTES: usize = 32;

/// Reads text a line at a time, with any line ends and in any encoding that a whole file may have.
pub struct TextLines {
    name: String,
    reader: Box<dyn BufRead>,
    has_started: bool,
    number: u64,
    /// The last line ended in CR, so an LF may still belong to it.
    is_after_return: bool,
    has_line_ready: bool,
}

impl TextLines {
    /// Nothing is read yet.
    pub fn new(name: String, reader: impl BufRead + 'static) -> Self {
        let reader = Box::new(reader);
        Self { name, reader, has_started: false, number: 0, is_after_return: false, has_line_ready: false }
    }

    /// The file and the line that was read last.
    pub fn place(&self) -> String {
        format!("{} line {}", self.name, self.number)
    }

    /// Whether the next line that is not blank may keep us waiting.
    pub fn is_drained(&self) -> bool {
        !self.has_line_ready
    }

    /// The next line without its end, or why it is no text. If the first is none, the whole is refused.
    pub fn next_line(&mut self) -> Result<Option<Result<String, &'static str>>> {
        let read = self.start().and_then(|()| self.read_line());
        let unreadable = |error| Error::input(format!("{}: cannot be read: {error}", self.name));
        let Some(line) = read.map_err(unreadable)? else { return Ok(None) };
        self.number += 1;
        if line.len() > MAX_LINE_MEGABYTES << 20 {
            return Err(Error::input(format!("{} is too long, at over {MAX_LINE_MEGABYTES} MB", self.place())));
        }
        match decode(&line) {
            Err(cause) if self.number == 1 => Err(Error::input(format!("{}: {cause}", self.name))),
            // Ctrl-Z ends a DOS text file, and some tools pad with NULs.
            Err(_) if line.iter().all(|byte| matches!(byte, 0 | 0x1A)) && self.is_drained() => {
                Ok(Some(Ok(String::new())))
            }
            decoded => Ok(Some(decoded.map_err(|_| "it is not text"))),
        }
    }

    /// The ends of lines cannot be found in UTF-16 until it has been decoded.
    fn start(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.has_started, true) {
            return Ok(());
        }
        let mut start = Vec::new();
        self.reader.by_ref().take(2).read_to_end(&mut start)?;
        let order = utf16_order(&start);
        let whole = Cursor::new(start).chain(std::mem::replace(&mut self.reader, Box::new(io::empty())));
        self.reader = match order {
            Some(_) => Box::new(BufReader::new(DecodeReaderBytesBuilder::new().encoding(order).build(whole))),
            None => Box::new(whole),
        };
        Ok(())
    }

    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (mut line, is_end) = (Vec::new(), |byte: &u8| matches!(byte, b'\r' | b'\n'));
        self.has_line_ready = false;
        while line.len() <= MAX_LINE_MEGABYTES << 20 {
            let buffer = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) => break,
                buffer => buffer?,
            };
            let skipped = usize::from(std::mem::take(&mut self.is_after_return) && buffer[0] == b'\n');
            let rest = &buffer[skipped..];
            let Some(end) = rest.iter().position(is_end) else {
                line.extend_from_slice(rest);
                let length = buffer.len();
                self.reader.consume(length);
                continue;
            };
            line.extend_from_slice(&rest[..end]);
            self.is_after_return = rest[end] == b'\r';
            self.has_line_ready = rest[end..].trim_ascii_start().iter().any(is_end);
            self.reader.consume(skipped + end + 1);
            return Ok(Some(line));
        }
        Ok((!line.is_empty()).then_some(line))
    }
}
