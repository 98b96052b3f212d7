//! No change to what a state holds goes without a new version.
//! `docs/internals/stored-data.md` says what to do when these fail.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use rmpv::Value;
use spellbound_hle::resume_points;

use super::{FORMAT, LargeParts, Sections, schema};
use crate::file_format::decode;

/// The first version whose resume points were recorded.
const FIRST_SCHEMA: u16 = 2;

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/samples")
}

fn schema_path(version: u16) -> PathBuf {
    samples().join(format!("state-{version}.schema"))
}

fn recorded(version: u16) -> BTreeSet<String> {
    fs::read_to_string(schema_path(version)).unwrap_or_default().lines().map(String::from).collect()
}

#[test]
fn the_schema_is_that_of_this_version() {
    let (version, lines) =
        (FORMAT.version(), [schema::of::<Sections>(), schema::of::<LargeParts>(), resume_points()].concat());
    if std::env::var_os("SPELLBOUND_BLESS").is_some() && !schema_path(version).exists() {
        fs::write(schema_path(version), lines.join("\n") + "\n").unwrap();
    }
    let (present, recorded) = (BTreeSet::from_iter(lines), recorded(version));
    let changes: Vec<_> = present.symmetric_difference(&recorded).collect();
    assert!(changes.is_empty(), "version {version} has changed, so it needs a migration: {changes:#?}");
}

#[test]
fn every_place_at_which_an_old_state_can_go_on_is_kept() {
    let present = resume_points();
    for version in FIRST_SCHEMA..=FORMAT.version() {
        let points: Vec<_> = recorded(version).into_iter().filter(|line| !line.starts_with("field ")).collect();
        let lost: Vec<_> = points.iter().filter(|point| !present.contains(point)).collect();
        assert!(!points.is_empty() && lost.is_empty(), "states of version {version} need {lost:#?}");
    }
}

/// The path of the first value of `old` that `new` lacks.
fn first_loss(old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Map(old), Value::Map(new)) => old.iter().find_map(|(key, old)| {
            let new = new.iter().find(|(other, _)| other == key);
            new.map_or(Some(String::new()), |(_, new)| first_loss(old, new)).map(|rest| format!(".{key}{rest}"))
        }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).find_map(|(old, new)| first_loss(old, new))
        }
        _ => (old != new).then(String::new),
    }
}

/// Serde passes over a field that it does not know, so one that was renamed would be lost in silence.
#[test]
fn every_field_of_a_migrated_sample_is_read() {
    let files = fs::read_dir(samples()).unwrap().map(|entry| entry.unwrap().path());
    let states: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "state")).collect();
    assert!(states.len() >= 7);
    for path in states {
        let migrated = FORMAT.sections(&fs::read(&path).unwrap()[..]).unwrap();
        let sections = Sections::read(&migrated).unwrap();
        let again = rmp_serde::to_vec_named(&sections).unwrap();
        assert_eq!(first_loss(&decode(&migrated).unwrap(), &decode(&again).unwrap()), None, "{path:?}");
    }
}

#[test]
fn a_schema_shows_fields_variants_and_types() {
    #[derive(serde::Deserialize)]
    #[allow(dead_code)]
    enum Tree {
        Bare,
        Leaf(u8, Option<i16>),
        Fork { sizes: [u32; 2], branches: std::collections::BTreeMap<String, Tree> },
    }
    let expected = [
        "field ::Bare nothing",
        "field ::Fork.branches{key} text",
        "field ::Fork.branches{value} recursive",
        "field ::Fork.sizes[2] u32",
        "field ::Leaf.0 u8",
        "field ::Leaf.1? i16",
    ];
    assert_eq!(schema::of::<Tree>(), expected);
}
