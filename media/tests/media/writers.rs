//! Writers of the formats for which no other party's program is packaged. Each follows the format's description, and
//! shares no code with its reader.

pub const TRACK_BYTES: usize = 11 * 512;

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// CRC-16/ARC, which LhA and DMS use.
pub fn crc16(bytes: &[u8]) -> u16 {
    let shift = |crc: u16, _| if crc & 1 == 0 { crc >> 1 } else { crc >> 1 ^ 0xA001 };
    bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ u16::from(byte), shift))
}

/// An LhA archive with headers of level 0 and no compression. Each file has its name, protection bits and contents.
pub fn lha(files: &[(&[u8], u8, &[u8])]) -> Vec<u8> {
    let member = |&(name, bits, bytes): &(&[u8], u8, &[u8])| {
        let size = (bytes.len() as u32).to_le_bytes();
        let header = [b"-lh0-", &size[..], &size, &[0, 0, 0x21, 0x1C, bits, 0, name.len() as u8], name].concat();
        let header = [header, crc16(bytes).to_le_bytes().into()].concat();
        [&[header.len() as u8, header.iter().copied().fold(0, u8::wrapping_add)], &header[..], bytes].concat()
    };
    files.iter().flat_map(member).chain([0]).collect()
}

/// A DMS archive with no compression.
pub fn dms(disk: &[u8]) -> Vec<u8> {
    let with_crc = |bytes: &[u8]| [bytes, &crc16(bytes).to_be_bytes()].concat();
    let track = |(bytes, number): (&[u8], u16)| {
        let (size, sum) = (bytes.len() as u16, bytes.iter().fold(0, |sum: u16, &byte| sum.wrapping_add(byte.into())));
        let header = [u16::from_be_bytes(*b"TR"), number, 0, size, size, size, 0, sum, crc16(bytes)];
        [with_crc(header.map(u16::to_be_bytes).as_flattened()), bytes.into()].concat()
    };
    let mut header = [0; 50];
    header[15] = 79;
    [b"DMS!".into(), with_crc(&header), disk.chunks(2 * TRACK_BYTES).zip(0..).flat_map(track).collect()].concat()
}

/// An extended ADF. A track with a count of bits is raw.
pub fn extended_adf(tracks: &[(&[u8], Option<u32>)]) -> Vec<u8> {
    let entry = |&(bytes, bits): &(&[u8], Option<u32>)| {
        longs(&[bits.is_some().into(), bytes.len() as u32, bits.unwrap_or(8 * bytes.len() as u32)])
    };
    let (entries, data) = (tracks.iter().flat_map(entry), tracks.iter().flat_map(|track| track.0.iter().copied()));
    b"UAE-1ADF".iter().copied().chain(longs(&[tracks.len() as u32])).chain(entries).chain(data).collect()
}

/// A part of a block of an IPF track.
#[derive(Clone)]
pub enum Element {
    Sync(Vec<u8>),
    Data(Vec<u8>),
    /// So many data bytes.
    Weak(usize),
}

#[derive(Clone, Default)]
pub struct IpfBlock {
    pub elements: Vec<Element>,
    pub gap_cells: u32,
    /// The forward and backward gap streams, as they are stored. Only the second encoder has them.
    pub gap_streams: [Vec<u8>; 2],
}

#[derive(Clone)]
pub struct IpfTrack {
    pub density: u32,
    pub start: u32,
    pub blocks: Vec<IpfBlock>,
}

impl IpfTrack {
    /// One block at the index pulse, of uniform density.
    pub fn of(elements: Vec<Element>, gap_cells: u32) -> Self {
        Self { density: 2, start: 0, blocks: vec![IpfBlock { elements, gap_cells, ..IpfBlock::default() }] }
    }

    /// Eleven sectors as the Hardware Reference Manual lays them out. The last lies across the index pulse.
    pub fn amigados(number: u8, data: &[u8]) -> Self {
        let squeeze = |pair: &[u8], shift: u32| {
            let word = u16::from_be_bytes([pair[0], pair[1]]) >> shift;
            (0..8).fold(0, |byte, bit| byte | ((word >> (2 * bit) & 1) as u8) << bit)
        };
        let odd_then_even = |bytes: &[u8]| -> Vec<u8> {
            [1, 0].into_iter().flat_map(|shift| bytes.chunks(2).map(move |pair| squeeze(pair, shift))).collect()
        };
        let checksum = |bytes: &[u8]| {
            let sum = bytes.as_chunks().0.iter().fold(0, |sum, &long| sum ^ u32::from_be_bytes(long));
            odd_then_even(&((sum ^ sum >> 1) & 0x5555_5555).to_be_bytes())
        };
        let sector = |(data, sector): (&[u8], u8)| {
            let info = [0xFF, number, sector, 11 - sector];
            let body = [odd_then_even(&info), vec![0; 16], checksum(&info), checksum(data), odd_then_even(data)];
            let elements =
                [Element::Data(vec![0; 2]), Element::Sync([0x44, 0x89].repeat(2)), Element::Data(body.concat())];
            IpfBlock {
                elements: elements.into(),
                gap_cells: if sector == 10 { 4406 } else { 0 },
                ..IpfBlock::default()
            }
        };
        Self { density: 2, start: 7001, blocks: data.chunks(512).zip(0..).map(sector).collect() }
    }

    /// Its data, and its count of cells.
    fn encode(&self, is_sps: bool) -> (Vec<u8>, u32) {
        let (mut descriptors, mut streams, mut total) = (Vec::new(), Vec::new(), 0);
        for IpfBlock { elements, gap_cells, gap_streams } in &self.blocks {
            let gap_offset = (32 * self.blocks.len() + streams.len()) as u32;
            streams.extend(gap_streams.concat());
            let (data_offset, mut cells) = ((32 * self.blocks.len() + streams.len()) as u32, 0);
            for element in elements {
                let (kind, len, sample) = match element {
                    Element::Sync(bytes) => (1, bytes.len(), &bytes[..]),
                    Element::Data(bytes) => (2, bytes.len(), &bytes[..]),
                    Element::Weak(len) => (5, *len, &[][..]),
                };
                cells += len as u32 * if kind == 1 { 8 } else { 16 };
                streams.extend(
                    [&[4 << 5 | kind], &longs(&[len as u32 * if is_sps { 8 } else { 1 }])[..], sample].concat(),
                );
            }
            streams.push(0);
            let flags = u32::from(!gap_streams[0].is_empty()) | u32::from(!gap_streams[1].is_empty()) << 1 | 4;
            let [third, fourth] = if is_sps { [gap_offset, 1] } else { [cells / 8, gap_cells / 8] };
            descriptors.extend(longs(&[cells, *gap_cells, third, fourth, 1, flags, 0, data_offset]));
            total += cells + gap_cells;
        }
        ([descriptors, streams].concat(), total)
    }
}

/// An IPF image of the first encoder, or of the second.
pub fn ipf(tracks: &[IpfTrack], is_sps: bool) -> Vec<u8> {
    let record = |name: &[u8], fields: &[u32], count: usize| {
        let mut bytes = [name, &longs(&[12 + 4 * count as u32, 0]), &longs(fields)].concat();
        bytes.resize(12 + 4 * count, 0);
        let crc = crc32fast::hash(&bytes);
        bytes[8..12].copy_from_slice(&crc.to_be_bytes());
        bytes
    };
    let info = [1, 1 + u32::from(is_sps), 1, 0, 0, 0, 0, (tracks.len() as u32 - 1) / 2, 0, 1];
    let (mut head, mut tail) = ([record(b"CAPS", &[], 0), record(b"INFO", &info, 21)].concat(), Vec::new());
    for (number, track) in (0..).zip(tracks) {
        let ((data, cells), &IpfTrack { density, start, .. }) = (track.encode(is_sps), track);
        let blocks = track.blocks.len() as u32;
        let fields =
            [number / 2, number % 2, density, 1, cells / 8, start / 8, start, 0, 0, cells, blocks, 0, 0, number + 1];
        head.extend(record(b"IMGE", &fields, 17));
        tail.extend(record(
            b"DATA",
            &[data.len() as u32, 8 * data.len() as u32, crc32fast::hash(&data), number + 1],
            4,
        ));
        tail.extend(data);
    }
    [head, tail].concat()
}

/// Corrects the checksums of an IPF image that has been changed, so that the damage reaches the code behind them.
pub fn seal_ipf(image: &mut [u8]) {
    let mut rest = image;
    while let Some(&[.., a, b, c, d]) = rest.first_chunk::<8>()
        && let len @ 12.. = u32::from_be_bytes([a, b, c, d]) as usize
        && let Some(record) = rest.split_off_mut(..len)
    {
        if let [b'D', b'A', b'T', b'A', _, _, _, _, _, _, _, _, a, b, c, d, _, _, _, _, crc @ .., _, _, _, _] = record {
            crc.fill(0);
            _ = rest.split_off_mut(..u32::from_be_bytes([*a, *b, *c, *d]) as usize);
        }
        record[8..12].fill(0);
        let crc = crc32fast::hash(record);
        record[8..12].copy_from_slice(&crc.to_be_bytes());
    }
}

/// A hard disk whose cylinders have 32 blocks. Each partition has its name, its boot priority if any, and its blocks.
pub fn rigid_disk(partitions: &[(&str, Option<i32>, &[u8])]) -> Vec<u8> {
    const CYLINDER: usize = 32 * 512;
    let block = |id: &[u8; 4], fields: &[(usize, u32)], name: &str| {
        let mut bytes = [0; 512];
        bytes[36..][..=name.len()].copy_from_slice(&[&[name.len() as u8], name.as_bytes()].concat());
        let longs = bytes.as_chunks_mut::<4>().0;
        [(0, u32::from_be_bytes(*id)), (1, 64)].iter().chain(fields).for_each(|&(at, it)| longs[at] = it.to_be_bytes());
        longs[2] = longs.iter().fold(0, |sum: u32, &long| sum.wrapping_sub(u32::from_be_bytes(long))).to_be_bytes();
        bytes
    };
    let (mut table, mut data) = (block(b"RDSK", &[(4, 512), (7, 1)], "").to_vec(), Vec::new());
    for (number, (name, priority, image)) in (1..).zip(partitions) {
        let next = if number as usize == partitions.len() { u32::MAX } else { number + 1 };
        let first = (1 + data.len() / CYLINDER) as u32;
        data.extend(*image);
        let geometry = [(32, 16), (33, 128), (35, 1), (36, 1), (37, 32), (38, 2), (41, first)];
        let rest = [(4, next), (5, priority.is_some().into()), (42, (data.len() / CYLINDER) as u32)];
        table.extend(block(b"PART", &[&geometry[..], &rest, &[(47, priority.unwrap_or(0) as u32)]].concat(), name));
    }
    table.resize(CYLINDER, 0);
    [table, data].concat()
}

/// A track of a CD: its raw sectors, whether they are audio, and how many sectors of silence come before them.
pub type CdTrack<'a> = (&'a [u8], bool, u32);

/// A Nero image that was written at once, with offsets of 8 bytes or of 4.
pub fn nero(tracks: &[CdTrack], width: usize) -> Vec<u8> {
    let offset = |value: usize| value.to_be_bytes()[size_of::<usize>() - width..].to_vec();
    let (mut image, mut list) = (Vec::new(), [&[0; 20][..], &[1, tracks.len() as u8]].concat());
    for (index, &(sectors, is_audio, gap)) in tracks.iter().enumerate() {
        let start = image.len();
        image.resize(start + 2352 * if index == 0 { 150 } else { gap as usize }, 0);
        list.extend([&[0; 12][..], &[9, 0x30, if is_audio { 7 } else { 5 }, 0, 0, 1]].concat());
        list.extend([start, image.len(), image.len() + sectors.len()].map(offset).concat());
        image.extend(sectors);
    }
    let ([id, footer], chunks) =
        (if width == 8 { [b"DAOX", b"NER5"] } else { [b"DAOI", b"NERO"] }, offset(image.len()));
    [&image[..], id, &longs(&[list.len() as u32]), &list, b"END!\0\0\0\0", footer, &chunks].concat()
}

/// An `.mds` and its `.mdf`, which leaves the gaps out.
pub fn alcohol(tracks: &[CdTrack]) -> [Vec<u8>; 2] {
    let (entries, mut lba) = (112, 0);
    let extras = entries + 80 * tracks.len();
    let (mut descriptor, mut image) = (vec![0; extras + 8 * tracks.len()], Vec::new());
    let mut put = |at: usize, bytes: &[u8]| descriptor[at..][..bytes.len()].copy_from_slice(bytes);
    put(0, b"MEDIA DESCRIPTOR\x01\x03\0\0\x01");
    put(80, &[88]);
    put(96, &[1, 0, tracks.len() as u8, 0, 1, 0, tracks.len() as u8, 0, 0, 0, 0, 0, entries as u8]);
    for (index, &(sectors, is_audio, gap)) in tracks.iter().enumerate() {
        let (entry, extra, count) = (entries + 80 * index, extras + 8 * index, (sectors.len() / 2352) as u32);
        put(entry, &[if is_audio { 0xA9 } else { 0xAA }, 0, 0x10, 0, index as u8 + 1]);
        put(entry + 12, &[extra as u32, 2352].map(u32::to_le_bytes).concat());
        put(entry + 36, &[lba + gap, image.len() as u32].map(u32::to_le_bytes).concat());
        put(extra, &[if index == 0 { 150 } else { gap }, count].map(u32::to_le_bytes).concat());
        image.extend(sectors);
        lba += gap + count;
    }
    [descriptor, image]
}
