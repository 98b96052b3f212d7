//! Nero and Alcohol 120% dumps.

use std::fs;

use spellbound_media::Media;

use crate::mutation::{mutate, survives};
use crate::support::*;
use crate::tools::*;
use crate::writers::{CdTrack, alcohol, nero};

fn with_tracks(test: impl FnOnce(&std::path::Path, &[CdTrack])) {
    let folder = tracks();
    let [one, two, three] = ["1.bin", "2.bin", "3.bin"].map(|name| fs::read(folder.path().join(name)).unwrap());
    test(folder.path(), &[(&one, false, 0), (&two, true, 150), (&three, true, 0)]);
}

#[test]
fn a_nero_image_of_either_age_has_all_its_tracks() {
    with_tracks(|folder, tracks| {
        for width in [4, 8] {
            write(folder, "a.nrg", nero(tracks, width));
            assert_is_the_disc(folder, "a.nrg");
        }
        run(folder, "zip -q a.zip a.nrg");
        assert_is_the_disc(folder, "a.zip");
        assert_refused(Media::open(write(folder, "b.nrg", &nero(tracks, 8)[..9000])), &["b.nrg", "cut short"]);
    });
}

#[test]
fn an_alcohol_dump_has_all_its_tracks_by_either_file() {
    with_tracks(|folder, tracks| {
        let [descriptor, image] = alcohol(tracks);
        write(folder, "dump/Game.mds", descriptor);
        assert_refused(Media::open(folder.join("dump/Game.mds")), &["Game.mds", "needs the .mdf"]);
        write(folder, "dump/GAME.MDF", &image);
        for name in ["dump/Game.mds", "dump/GAME.MDF", "dump"] {
            assert!(assert_is_the_disc(folder, name).warnings().is_empty());
        }
        write(folder, "dump/GAME.MDF", &image[..image.len() - 8 * 2352]);
        assert!(Media::open(folder.join("dump")).unwrap().warnings()[0].contains("before the end of track 2"));
    });
}

#[test]
fn damaged_lists_of_tracks() {
    with_tracks(|folder, tracks| {
        let ([descriptor, image], nrg) = (alcohol(tracks), nero(tracks, 8));
        write(folder, "mutant.mdf", image);
        for (name, original, list_len) in [("mutant.mds", &descriptor, descriptor.len()), ("mutant.nrg", &nrg, 176)] {
            let places: Vec<_> = (original.len() - list_len..original.len()).collect();
            survives(300, "mutant", |rng| Media::open(write(folder, name, mutate(rng, original, &places))).map(drop));
        }
    });
}
