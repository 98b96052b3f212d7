//! The guest's symbols, as an ELF file for GDB to fetch.
//!
//! A stub has no way to state its byte order. GDB takes that from the program's file, and without one it would read the
//! guest as the host is read.

use spellbound_emu::Machine;

use crate::peek::ADDRESS_MASK;
use crate::symbols::Symbols;
use spellbound_amiga::system::Exec;

const HEADER_SIZE: u32 = 52;
const SECTION_SIZE: u32 = 40;
const SYMBOL_SIZE: u32 = 16;
const ET_EXEC: u32 = 2;
const EM_68K: u32 = 4;
const SHT_SYMTAB: u32 = 2;
const SHT_STRTAB: u32 = 3;
const SHT_NOBITS: u32 = 8;
const SHF_ALLOC_EXECINSTR: u32 = 6;
/// `st_info`, `st_other` and `st_shndx`: global, of no type, and in section 1.
const GLOBAL_IN_TEXT: u32 = 0x1000_0001;
const SECTION_NAMES: &[u8] = b"\0.text\0.symtab\0.strtab\0";

pub fn build(machine: &Machine, symbols: &Symbols) -> Vec<u8> {
    let (mut strings, mut table) = (SECTION_NAMES.to_vec(), vec![[0; 4]]);
    for (name, address, size) in names(machine, symbols) {
        table.push([strings.len() as u32, address, size, GLOBAL_IN_TEXT]);
        strings.extend(name.bytes().chain([0]));
    }
    let (table_at, table_size) = (HEADER_SIZE + 4 * SECTION_SIZE, table.len() as u32 * SYMBOL_SIZE);
    let header = [
        u32::from_be_bytes(*b"\x7fELF"),
        // 32 bits, big-endian, version 1.
        0x0102_0100,
        0,
        0,
        ET_EXEC << 16 | EM_68K,
        1,
        0,
        0,
        HEADER_SIZE,
        0,
        HEADER_SIZE << 16,
        SECTION_SIZE,
        // Four sections, whose names are in the last.
        4 << 16 | 3,
    ];
    // Name, type, flags, address, offset, size, link, info, alignment, size of an entry.
    let sections = [
        [0; 10],
        [1, SHT_NOBITS, SHF_ALLOC_EXECINSTR, 0, 0, ADDRESS_MASK + 1, 0, 0, 2, 0],
        [7, SHT_SYMTAB, 0, 0, table_at, table_size, 3, 1, 4, SYMBOL_SIZE],
        [15, SHT_STRTAB, 0, 0, table_at + table_size, strings.len() as u32, 0, 0, 1, 0],
    ];
    let longs = header.iter().chain(sections.as_flattened()).chain(table.as_flattened());
    longs.flat_map(|long| long.to_be_bytes()).chain(strings).collect()
}

/// Each with its address and size: the modules, their symbols, and the OS's functions.
fn names(machine: &Machine, symbols: &Symbols) -> Vec<(String, u32, u32)> {
    let mut names = Vec::new();
    for module in machine.modules() {
        let table = symbols.of_module(machine, &module.name);
        let start = (0, module.name.clone());
        for (offset, name) in [&start].into_iter().chain(table.iter()) {
            let Some(hunk) = module.hunks.iter().find(|hunk| offset.wrapping_sub(hunk.offset) < hunk.size) else {
                continue;
            };
            let next = table.get(table.partition_point(|(start, _)| start <= offset)).map(|next| next.0 - offset);
            let within = offset - hunk.offset;
            names.push((name.clone(), hunk.address + within, next.unwrap_or(u32::MAX).min(hunk.size - within)));
        }
    }
    for library in Exec::of(machine).into_iter().flat_map(Exec::libraries) {
        // Every library has the first four.
        for offset in library.vectors().skip(4).filter(|_| Symbols::is_os_module(&library.name())) {
            let name = symbols.vector_name(machine, library, offset);
            let name = name.rsplit(':').next().filter(|name| !name.starts_with('-'));
            names.extend(name.map(|name| (name.into(), library.function(offset.into()) & ADDRESS_MASK, 4)));
        }
    }
    names
}
