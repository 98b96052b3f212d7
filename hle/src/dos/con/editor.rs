//! The line that is being typed at a console in cooked mode.

use crate::devices::console::parser::{CSI, ESC, Parser, Token};
use crate::devices::console::terminal::BS;
use crate::prelude::*;

const MAX_LINE_LEN: usize = 1024;
const MAX_HISTORY: usize = 64;
const DEL: u8 = 0x7F;

/// The character that a key gives with the Ctrl key.
pub const fn control(key: u8) -> u8 {
    key & 0x1F
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Editor {
    line: Vec<u8>,
    cursor: usize,
    parser: Parser,
    /// Earlier lines, the oldest first.
    history: Vec<Vec<u8>>,
    /// How many lines back the cursor keys have gone.
    recalled: usize,
    /// What Ctrl-K has cut, for Ctrl-Y.
    cut: Vec<u8>,
}

fn move_cursor(echo: &mut Vec<u8>, from: usize, to: usize) {
    if from != to {
        echo.push(CSI);
        echo.extend(format!("{}{}", from.abs_diff(to), if to < from { 'D' } else { 'C' }).bytes());
    }
}

impl Editor {
    /// Takes one byte of input, and adds to `echo` the output that shows its effect. After Return it gives the whole
    /// line, with its line feed.
    pub fn feed(&mut self, byte: u8, echo: &mut Vec<u8>) -> Option<Vec<u8>> {
        self.cursor = self.cursor.min(self.line.len());
        let (old_line, old_cursor) = (self.line.clone(), self.cursor);
        // The Esc key starts no sequence, since the special keys send a CSI.
        let token = if byte == ESC { Token::Graphic(ESC) } else { self.parser.feed(byte)? };
        if let Token::Control(b'\r' | b'\n') = token {
            move_cursor(echo, old_cursor, old_line.len());
            echo.extend(b"\r\n");
            if !old_line.is_empty() && self.history.last() != Some(&old_line) {
                self.history.drain(..self.history.len().saturating_sub(MAX_HISTORY - 1));
                self.history.push(old_line);
            }
            return Some([self.take(), vec![b'\n']].concat());
        }
        self.edit(token);
        self.redraw(&old_line, old_cursor, echo);
        None
    }

    /// Ends the line as it is.
    pub fn take(&mut self) -> Vec<u8> {
        (self.cursor, self.recalled) = (0, 0);
        std::mem::take(&mut self.line)
    }

    fn edit(&mut self, token: Token) {
        let (cursor, end) = (self.cursor, self.line.len());
        match token {
            Token::Graphic(DEL) => self.remove(cursor, end.min(cursor + 1)),
            Token::Graphic(character) => self.insert(&[character]),
            Token::Control(BS) => self.remove(cursor.saturating_sub(1), cursor),
            Token::Control(code @ ..b' ') => match code | 0x40 {
                b'A' => self.cursor = 0,
                b'Z' => self.cursor = end,
                b'B' | b'X' => self.remove(0, end),
                b'U' => self.remove(0, cursor),
                b'K' => self.cut = self.line.split_off(cursor),
                b'Y' => self.insert(&self.cut.clone()),
                b'W' => {
                    let word_end = self.line[..cursor].trim_ascii_end();
                    self.remove(word_end.iter().rposition(|&byte| byte == b' ').map_or(0, |space| space + 1), cursor);
                }
                b'R' => self.search(),
                b'Q' | b'S' | b'@' => {}
                _ => self.insert(&[code]),
            },
            // These are the cursor keys. With Shift, left and right have a space before their letter, and up and down
            // have other letters.
            Token::Sequence(sequence) => match (sequence.has_space, sequence.final_byte) {
                (false, b'A') => self.recall(self.recalled.saturating_add(1)),
                (false, b'B') => self.recall(self.recalled.saturating_sub(1)),
                (false, b'C') => self.cursor = end.min(cursor + 1),
                (false, b'D') => self.cursor = cursor.saturating_sub(1),
                (false, b'T') => self.search(),
                (false, b'S') => self.recall(0),
                (true, b'@') => self.cursor = end,
                (true, b'A') => self.cursor = 0,
                _ => {}
            },
            Token::Control(_) | Token::Escape(_) => {}
        }
    }

    fn insert(&mut self, text: &[u8]) {
        if self.line.len() + text.len() <= MAX_LINE_LEN {
            self.line.splice(self.cursor..self.cursor, text.iter().copied());
            self.cursor += text.len();
        }
    }

    fn remove(&mut self, start: usize, end: usize) {
        self.line.drain(start..end);
        self.cursor = start;
    }

    fn recall(&mut self, back: usize) {
        self.recalled = back.min(self.history.len());
        self.line = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
        self.cursor = self.line.len();
    }

    /// Goes back to a line that starts with what is left of the cursor.
    fn search(&mut self) {
        let (cursor, mut earlier) = (self.cursor, self.history.iter().rev().enumerate().skip(self.recalled));
        if let Some((back, _)) = earlier.find(|(_, line)| line.starts_with(&self.line[..cursor])) {
            self.recall(back + 1);
            self.cursor = cursor;
        }
    }

    /// A control character is shown as its key, reversed.
    fn redraw(&self, old_line: &[u8], old_cursor: usize, echo: &mut Vec<u8>) {
        if old_line == self.line {
            return move_cursor(echo, old_cursor, self.cursor);
        }
        let same = old_line.iter().zip(&self.line).take_while(|(old, new)| old == new).count();
        let end = old_line.len().max(self.line.len());
        move_cursor(echo, old_cursor, same);
        for index in same..end {
            match self.line.get(index).copied().unwrap_or(b' ') {
                code @ ..b' ' => echo.extend([CSI, b'7', b'm', code | 0x40, CSI, b'2', b'7', b'm']),
                character => echo.push(character),
            }
        }
        move_cursor(echo, end, self.cursor);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::devices::console::terminal::Terminal;

    #[test]
    fn the_last_line_is_what_the_keys_have_left_on_the_screen() {
        for (keys, expected) in [
            (&b"abx\x08c"[..], "abc"),
            (b"ac\x9bDb\x9b A\x7f\x9b @d", "bcd"),
            (b"one two \x17three", "one three"),
            (b"gone\x18ab\x01\x0bx\x19", "xab"),
            (b"abcd\x9bD\x15\x1ae", "de"),
            (b"first\rsecond\r\x9bA\x9bA\x9bA\x9bB", "second"),
            (b"dir\rlist\rd\x12", "dir"),
            (b"a\x9b0~b", "ab"),
        ] {
            let (mut editor, mut echo, mut terminal) = (Editor::default(), Vec::new(), Terminal::new());
            let line = keys.iter().chain(b"\r").filter_map(|&key| editor.feed(key, &mut echo)).last();
            assert_eq!(line, Some(format!("{expected}\n").into_bytes()));
            terminal.resize(20, 5, false);
            echo.into_iter().for_each(|byte| drop(terminal.feed(byte)));
            let shown: Vec<_> = terminal.grid.rows[terminal.y - 1].used().iter().map(|cell| cell.character).collect();
            assert_eq!(shown.trim_ascii_end(), expected.as_bytes());
        }
    }
}
