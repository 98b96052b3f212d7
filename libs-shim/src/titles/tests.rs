use std::collections::BTreeSet;

use spellbound_media::Media;

use super::catalogue::BUILT_IN;
use super::{Catalogue, Manifest, record};
use crate::demo;

/// The demo disc and the pressings of the CD.
fn built_in() -> [Manifest; 5] {
    std::array::from_fn(|index| Manifest::parse(BUILT_IN[index]).unwrap())
}

/// The music is slow to synthesise, and is left to the end-to-end test of `verify demo`.
#[test]
fn the_demos_manifest_is_true_and_whole() {
    let (media, [mut manifest, ..]) = (Media::from_iso_bytes("demo", demo::image()).unwrap(), built_in());
    let recorded = record(&Catalogue::built_in(), &media, &mut |_, _, _| ()).unwrap();
    manifest.tracks.truncate(1);
    assert!(
        recorded == manifest,
        "the demo disc has changed: run `cargo run -- verify demo --write-manifest libs-shim/manifests/demo.toml`"
    );
}

/// Each key that a manifest sets, after the name of its table.
fn keys(manifest: &Manifest) -> BTreeSet<String> {
    let (text, mut table) = (manifest.to_toml(), "");
    let key = |line| match str::split_once(line, " = ") {
        Some((key, _)) => Some(format!("{table} {key}")),
        None => {
            table = line;
            None
        }
    };
    text.lines().filter_map(key).collect()
}

#[test]
fn the_demo_has_every_kind_of_check_that_liberation_has() {
    let [demo, liberation @ ..] = built_in();
    let all: BTreeSet<_> = liberation.iter().flat_map(keys).collect();
    // Neither of these is a check.
    assert_eq!(all.difference(&keys(&demo)).collect::<Vec<_>>(), [" pressing", "[[files]] anywhere"]);
    assert_eq!(demo.math.unwrap().models, liberation[0].math.as_ref().unwrap().models);
}

#[test]
fn liberations_tracks_add_up_and_only_rev_3_has_file_facts() {
    let [_, rev_3, earlier @ ..] = built_in();
    let total: u32 = rev_3.tracks.iter().map(|track| track.sectors).sum();
    assert_eq!((rev_3.tracks.len(), total), (11, 237_619), "the published lead-out");
    for manifest in earlier {
        let file_keys = keys(&manifest).into_iter().filter(|key| !key.starts_with(' ') && !key.starts_with("[[tracks"));
        assert_eq!(file_keys.count(), 0, "{}", manifest.name());
    }
}

#[test]
fn a_mistake_is_told_with_its_line_or_its_cause() {
    let start = "spellbound_manifest = 1\ntitle = 'T'\nvolume = 'V'\n";
    let track = "[[tracks]]\nnumber = 1\nsectors = 9\n";
    for (text, phrase) in [
        (String::new(), "not a manifest"),
        ("spellbound_manifest = 2\nnovelty = 1".into(), "format 2"),
        (start.replace("title", "titel"), "line 2: unknown field `titel`"),
        (start.replace("title", "#"), "no title"),
        (start.replace("volume", "#"), "nothing in it tells"),
        (format!("{start}[[files]]\npath = 'a'\nsha1 = '1234567'"), "line 6: this hash needs 8 to 40"),
        (format!("{start}{track}{track}"), "listed twice"),
        (format!("{start}{}", track.replace('9', "4000000000")), "a CD holds"),
        (format!("{start}marks = ['a']"), "marks"),
        (format!("{start}marks = {}", "[".repeat(100_000)), "line 4"),
    ] {
        let error = Manifest::parse(&text).unwrap_err().to_string();
        assert!(error.contains(phrase), "{phrase}: {error}");
    }
}

#[test]
fn whatever_parses_is_written_back_the_same() {
    let (mut random, mut parsed) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..200 {
        let mut text = BUILT_IN[1].as_bytes().to_vec();
        let at = random.usize(..text.len());
        text[at] = random.choice(b"09af\"[]=-\n\\#".iter().copied()).unwrap();
        if let Ok(manifest) = Manifest::parse(&String::from_utf8_lossy(&text)) {
            assert_eq!(Manifest::parse(&manifest.to_toml()), Ok(manifest));
            parsed += 1;
        }
    }
    assert!((20..180).contains(&parsed), "{parsed}");
}
