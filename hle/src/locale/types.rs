//! The structures of locale.library, with the private fields that follow the public ones.

use spellbound_amiga::exec::{Interrupt, List, Node};
use spellbound_amiga::{Ptr, Text, layout};

pub const MAX_LANGUAGES: u32 = 10;

layout! {
    LocaleBase[1124] {
        34 sys_patches: u16,
        36 catalogs: List,
        50 mem_handler: Interrupt,
        72 strings: Ptr,
        76 default_locale: Locale,
    }

    /// Its strings are in the `LocalePrefs` that it ends with.
    Locale[1048] {
        0 locale_name: Text,
        4 language_name: Text,
        8 pref_languages: Text,
        56 country_code: u32,
        60 telephone_code: u32,
        64 gmt_offset: i32,
        68 measuring_system: u8,
        69 calendar_type: u8,
        72 date_time_format: Text,
        100 group_separator: Text,
        108 grouping: Text,
        136 mon_frac_digits: u8,
        140 mon_cs: Text,
        156 mon_positive_space_sep: u8,
        160 mon_negative_sign: Text,
        164 mon_negative_space_sep: u8,
        168 language: u8,
        188 prefs: u8,
    }

    /// Its entries follow it, in the order of their numbers. `directory` is the language that it was found under.
    Catalog[40] {
        0 link: Node,
        16 language: Text,
        20 code_set: u32,
        24 version: u16,
        26 revision: u16,
        28 directory: Text,
        32 users: u32,
        36 count: u32,
    }

    CatalogEntry[8] {
        0 number: u32,
        4 text: Text,
    }
}
