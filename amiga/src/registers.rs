//! The custom chips', the CIAs' and Akiko's registers, by address and by name.

use crate::{Ptr, cia, custom};

/// The long by which software recognises Akiko.
pub const AKIKO_ID: Ptr = Ptr::at(0xB8_0000);
/// Akiko's chunky-to-planar port.
pub const AKIKO_C2P: Ptr = Ptr::at(0xB8_0038);

/// The address and name of every register.
pub fn all() -> impl Iterator<Item = (u32, &'static str)> {
    let akiko = [(AKIKO_ID.address(), "AKIKO_ID"), (AKIKO_C2P.address(), "AKIKO_C2P")];
    let custom = custom::NAMES.iter().map(|&(offset, name)| (custom::address(offset), name));
    akiko.into_iter().chain(cia::ADDRESSES.iter().copied()).chain(custom)
}

/// The name of the register at an address, whose top eight bits are ignored. The low byte of a custom register is
/// `NAME+1`.
pub fn name(address: u32) -> Option<String> {
    let address = address & crate::ptr::ADDRESS_MASK;
    match address.checked_sub(custom::BASE) {
        Some(offset) => {
            let name = custom::name(u16::try_from(offset & !1).ok()?)?;
            Some(if offset & 1 == 0 { name.into() } else { format!("{name}+1") })
        }
        None => all().take_while(|&(at, _)| at < custom::BASE).find(|&(at, _)| at == address).map(|it| it.1.into()),
    }
}

/// The address of the register with a name, in any letter case.
pub fn address(name: &str) -> Option<u32> {
    all().find(|(_, known)| known.eq_ignore_ascii_case(name)).map(|(address, _)| address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn registers_are_where_the_manual_has_them() {
        let manual = [
            (0xDF_F066, "BLTDMOD"),
            (0xDF_F074, "BLTADAT"),
            (0xDF_F09E, "ADKCON"),
            (0xDF_F0DA, "AUD3DAT"),
            (0xDF_F0FE, "BPL8PTL"),
            (0xDF_F17E, "SPR7DATB"),
            (0xDF_F1BE, "COLOR31"),
            (0xDF_F1E4, "DIWHIGH"),
            (0xBF_EF01, "CIAA_CRB"),
            (0xBF_D100, "CIAB_PRB"),
        ];
        for (at, register) in manual {
            assert_eq!((address(&register.to_lowercase()), name(at).as_deref()), (Some(at), Some(register)));
        }
    }

    #[test]
    fn every_name_leads_back_to_its_own_address() {
        for (at, register) in all() {
            assert_eq!((address(register), name(at).as_deref()), (Some(at), Some(register)));
        }
    }

    #[test]
    fn only_a_custom_register_has_a_low_byte() {
        assert_eq!(name(0xDF_F007).as_deref(), Some("VHPOSR+1"));
        assert_eq!([0xBF_D001, 0xDF_F068, 0xDF_F200, 0xF8_0000].map(name), [None, None, None, None]);
    }
}
