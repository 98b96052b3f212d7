//! The guest's symbols, as an ELF file for GDB to fetch.
//!
//! A stub has no way to state its byte order. GDB takes that from the program's file, and without one it would use
//! the host's.

use spellbound_debug::debugger::Symbol;
use spellbound_emu::ADDRESS_MASK;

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

pub fn build(symbols: Vec<Symbol>) -> Vec<u8> {
    let (mut strings, mut table) = (SECTION_NAMES.to_vec(), vec![[0; 4]]);
    for Symbol { name, address, size } in symbols {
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
