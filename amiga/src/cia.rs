//! The registers of the two CIAs, named as in the Hardware Reference Manual.
//!
//! `PRA` is a register's number in either chip. `CIAA_PRA` and `CIAB_PRA` point at it in the address space.

/// The address of CIA-A's first register.
pub const CIAA_BASE: u32 = 0xBF_E001;
/// The address of CIA-B's first register.
pub const CIAB_BASE: u32 = 0xBF_D000;
/// The distance between the addresses of two registers.
pub const SPACING: u32 = 0x100;

macro_rules! registers {
    ($($number:literal $name:ident $a:ident $b:ident $doc:literal;)*) => {
        $(
            #[doc = $doc]
            pub const $name: u8 = $number;
            #[doc = concat!("CIA-A's [`", stringify!($name), "`].")]
            pub const $a: crate::Ptr = crate::Ptr::at(CIAA_BASE + $number * SPACING);
            #[doc = concat!("CIA-B's [`", stringify!($name), "`].")]
            pub const $b: crate::Ptr = crate::Ptr::at(CIAB_BASE + $number * SPACING);
        )*

        /// The number and name of each register. There is none with the number 11.
        pub const NAMES: &[(u8, &str)] = &[$(($number, stringify!($name))),*];

        pub(crate) const ADDRESSES: &[(u32, &str)] =
            &[$(($a.address(), stringify!($a)), ($b.address(), stringify!($b))),*];
    };
}

registers! {
    0 PRA CIAA_PRA CIAB_PRA "The data of port A.";
    1 PRB CIAA_PRB CIAB_PRB "The data of port B.";
    2 DDRA CIAA_DDRA CIAB_DDRA "Which pins of port A are outputs.";
    3 DDRB CIAA_DDRB CIAB_DDRB "Which pins of port B are outputs.";
    4 TALO CIAA_TALO CIAB_TALO "The low byte of timer A.";
    5 TAHI CIAA_TAHI CIAB_TAHI "The high byte of timer A.";
    6 TBLO CIAA_TBLO CIAB_TBLO "The low byte of timer B.";
    7 TBHI CIAA_TBHI CIAB_TBHI "The high byte of timer B.";
    8 TODLOW CIAA_TODLOW CIAB_TODLOW "The low byte of the time-of-day counter.";
    9 TODMID CIAA_TODMID CIAB_TODMID "The middle byte of the time-of-day counter.";
    10 TODHI CIAA_TODHI CIAB_TODHI "The high byte of the time-of-day counter.";
    12 SDR CIAA_SDR CIAB_SDR "Serial data.";
    13 ICR CIAA_ICR CIAB_ICR "Interrupt control.";
    14 CRA CIAA_CRA CIAB_CRA "The control of timer A.";
    15 CRB CIAA_CRB CIAB_CRB "The control of timer B.";
}
