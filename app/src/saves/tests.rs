use std::fs;

use super::*;

#[test]
fn in_a_window_a_save_that_cannot_be_written_is_told_of_and_tried_again() {
    let root = tempfile::tempdir().unwrap();
    let (folder, name) = (root.path().join("game"), "disk-01234567.adf");
    let mut saves = Saves::new(Some(root.path()), Game::named("game"), Vec::new(), Role::Window);
    fs::write(&folder, "a file is in the folder's way").unwrap();
    saves.accept(name.into(), b"saved".to_vec());
    saves.store(false).unwrap();
    assert!(saves.take_notices().concat().contains("kept in memory"));

    fs::remove_file(&folder).unwrap();
    saves.moment.0 += RETRY_FRAMES;
    saves.store(false).unwrap();
    assert_eq!(saves.take_notices(), ["the save has now been written"]);
    assert_eq!(fs::read(folder.join(name)).unwrap(), b"saved");
}
