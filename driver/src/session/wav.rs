//! A WAV file of 16-bit stereo PCM, written as it is played. The header is kept true, so the file is whole at every frame.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use spellbound_emu::SAMPLE_RATE;

use crate::error::Result;
use crate::output::{OutputFile, still_read};

const HEADER_SIZE: u32 = 44;
/// The most data that the header can count, which lasts 6.7 hours. A pipe's header claims this much.
const MAX_DATA_SIZE: u32 = (u32::MAX - HEADER_SIZE) & !3;

pub struct Wav {
    name: OutputFile,
    file: File,
    bytes: u32,
}

impl Wav {
    pub fn create(name: OutputFile) -> Result<Self> {
        let file = name.stream(&header(if name.target().is_some() { 0 } else { MAX_DATA_SIZE }))?;
        Ok(Self { name, file, bytes: 0 })
    }

    /// Returns whether anybody is still reading.
    pub fn append(&mut self, samples: &[[i16; 2]]) -> Result<bool> {
        let data: Vec<u8> = samples.as_flattened().iter().flat_map(|sample| sample.to_le_bytes()).collect();
        let total = u32::try_from(data.len()).ok().and_then(|more| self.bytes.checked_add(more));
        self.bytes = total
            .filter(|&total| total <= MAX_DATA_SIZE)
            .ok_or_else(|| self.name.failure("a WAV file ends at 4 GB"))?;
        still_read(self.write(&data)).map_err(|error| self.name.failure(error))
    }

    fn write(&mut self, data: &[u8]) -> io::Result<()> {
        self.file.write_all(data)?;
        if self.name.target().is_some() {
            self.file.rewind()?;
            self.file.write_all(&header(self.bytes))?;
            self.file.seek(SeekFrom::End(0))?;
        }
        Ok(())
    }
}

fn header(bytes: u32) -> Vec<u8> {
    let (rate, long, tag) = (SAMPLE_RATE as u32, u32::to_le_bytes, |name: &[u8; 4]| *name);
    let (pcm_stereo, block_and_bits) = ([1, 0, 2, 0], [4, 0, 16, 0]);
    let format = [tag(b"fmt "), long(16), pcm_stereo, long(rate), long(4 * rate), block_and_bits];
    [&[tag(b"RIFF"), long(bytes + HEADER_SIZE - 8), tag(b"WAVE")][..], &format, &[tag(b"data"), long(bytes)]]
        .concat()
        .concat()
}
