//! `spellbound extract`: copies a file or a directory out of some media.

mod damage;
mod target;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use sha2::{Digest, Sha256};
use spellbound_media::rnc::{self, Stream};
use spellbound_media::text::{hex, printable};
use spellbound_media::{Entry, Media, Volume, latin1};
use target::{Contents, Target};

use crate::guest_args::IdentityArgs;
use crate::host::context;
use crate::{ls, streams};
use spellbound_driver::Error;
use spellbound_driver::media;

const SHORTEST_HASH: usize = 8;
/// Larger files are not searched for packed streams.
const LARGEST_SEARCHED: u32 = 64 << 20;

#[derive(Args)]
pub struct ExtractOptions {
    /// A disc image, a zip, a folder, an AmigaDOS program, or the word "demo"
    media: PathBuf,
    /// A file or directory of the media (/ is all of it), or at least 8 digits of a file's SHA-256
    #[arg(value_name = "PATH|SHA256")]
    what: String,
    /// The file or folder to write; - is standard output
    out: PathBuf,
    /// Unpack RNC streams, whether a file is one or holds some
    #[arg(long)]
    unpack: bool,
    #[command(flatten)]
    identity: IdentityArgs,
}

/// A file, or one stream in it.
struct Choice {
    entry: Entry,
    stream: Option<Stream>,
}

/// Returns the exit status.
pub fn extract(options: &ExtractOptions) -> Result<u8, Error> {
    let media = media::open_checked(context(), &options.media)?;
    let (volume, out) = (media.volume(), options.out.as_path());
    let guard = options.identity.options().guard(context(), &media)?;
    let Choice { entry, stream } = choose(&media, options)?;
    let mut target = Target::default();
    if entry.is_directory() {
        directory(&media, &entry, options, &mut target)?;
    } else {
        let found = stream.map_or_else(|| packed_streams(&media, &entry, options.unpack), |stream| Ok(vec![stream]))?;
        match &found[..] {
            [] => {
                if options.unpack {
                    streams::say(format_args!(
                        "warning: {} holds no RNC stream; it is copied as it is",
                        label(&media, &entry)
                    ));
                }
                target.named_file(out, entry.name(), Contents::File(volume, &entry))?;
            }
            [only] => target.named_file(out, entry.name(), Contents::Bytes(&only.contents))?,
            several => {
                let folder = target.named_folder(out)?;
                write_streams(several, &folder, &mut target)?;
            }
        }
    }
    target.report(out);
    Ok(damage::report(&media, guard.as_ref(), &media::files(volume, &entry)?).into())
}

fn directory(media: &Media, top: &Entry, options: &ExtractOptions, target: &mut Target) -> Result<(), Error> {
    let entries = media.volume().walk(top).map_err(Error::input)?;
    // The directories that lead to the current entry, and their places on the host.
    let mut way = vec![(top.clone(), target.named_folder(&options.out)?)];
    for entry in entries {
        let depth = way.iter().rposition(|(directory, _)| Some(directory) == entry.parent()).unwrap_or(0);
        way.truncate(depth + 1);
        let folder = &way[depth].1;
        if entry.is_directory() {
            let place = target.folder_in(folder, entry.name())?;
            way.push((entry, place));
            continue;
        }
        let found = packed_streams(media, &entry, options.unpack)?;
        match &found[..] {
            [whole] if whole.packed.start == 0 && entry.size() as usize - whole.packed.end < 4 => {
                target.file_in(folder, entry.name(), Contents::Bytes(&whole.contents))?;
            }
            _ => {
                target.file_in(folder, entry.name(), Contents::File(media.volume(), &entry))?;
                if !found.is_empty() {
                    let beside = target.folder_in(folder, &[entry.name(), b".unpacked"].concat())?;
                    write_streams(&found, &beside, target)?;
                }
            }
        }
    }
    Ok(())
}

/// Each is named for its offset.
fn write_streams(found: &[Stream], folder: &Path, target: &mut Target) -> Result<(), Error> {
    found.iter().try_for_each(|stream| {
        target.file_in(folder, format!("{:08x}", stream.packed.start).as_bytes(), Contents::Bytes(&stream.contents))
    })
}

fn packed_streams(media: &Media, file: &Entry, unpack: bool) -> Result<Vec<Stream>, Error> {
    if !unpack || file.size() > LARGEST_SEARCHED {
        return Ok(Vec::new());
    }
    media.volume().read(file).and_then(|bytes| rnc::streams(&label(media, file), &bytes)).map_err(Error::input)
}

fn label(media: &Media, file: &Entry) -> String {
    printable(&format!("{}: \"{}\"", media.name(), latin1::decode(&file.path())))
}

/// A path comes first, then a file's hash, then with `--unpack` the hash of what a stream unpacks to.
fn choose(media: &Media, options: &ExtractOptions) -> Result<Choice, Error> {
    let (volume, wanted): (&Volume, _) = (media.volume(), options.what.to_lowercase());
    let by_path = media::find(context(), media, &options.what).map(|entry| Choice { entry, stream: None });
    if by_path.is_ok() || wanted.len() < SHORTEST_HASH || !wanted.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return by_path;
    }
    let (files, mut matches) = (media::files(volume, &volume.root())?, HashMap::new());
    let mut offer = |hash: String, entry: &Entry, stream| {
        if hash.starts_with(&wanted) {
            matches.entry(hash).or_insert_with(|| Choice { entry: entry.clone(), stream });
        }
        matches.len()
    };
    let mut count = 0;
    for file in &files {
        count = offer(ls::sha256(volume, file)?, file, None);
    }
    for file in files.iter().filter(|_| count == 0) {
        // Damage in another file is no reason to give up.
        for stream in packed_streams(media, file, options.unpack).unwrap_or_default() {
            offer(hex(&Sha256::digest(&stream.contents)), file, Some(stream));
        }
    }
    let (name, mut matches) = (media.name(), matches.into_values());
    match (matches.next(), matches.next()) {
        (Some(choice), None) => Ok(choice),
        (Some(_), _) => {
            Err(Error::input(format!("{name}: more than one SHA-256 starts with {wanted}; give more digits")))
        }
        _ => Err(Error::input(format!("{name}: no file on it has the SHA-256 {wanted}; `spellbound ls` lists them"))),
    }
}
