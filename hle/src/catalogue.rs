//! What the ROM has, for tools that look at programs without running them.

use crate::modules::MODULES;

/// A library, device or resource of the built-in OS.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RomModule {
    /// Such as `dos.library`.
    pub name: &'static str,
    /// Every vector of version 40.
    pub functions: Vec<RomFunction>,
}

/// One vector of a [`RomModule`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RomFunction {
    /// Its LVO (library vector offset): negative, and a multiple of six.
    #[doc(alias = "lvo")]
    pub offset: i16,
    /// As in the autodocs.
    pub name: &'static str,
    /// A function that does not work stops the run.
    pub works: bool,
}

/// Every module of the built-in OS.
pub fn catalogue() -> Vec<RomModule> {
    let function = |works| move |(lvo, name)| RomFunction { offset: lvo, name, works };
    let modules = MODULES.iter().map(|module| RomModule {
        name: module.name,
        functions: module.functions().map(function(true)).chain(module.missing().map(function(false))).collect(),
    });
    modules.collect()
}
