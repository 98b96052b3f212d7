//! `MatchFirst` and `MatchNext`, which find the files that a path with wildcards names.

use spellbound_amiga::dos::{FileInfoBlock, FileLock, SHARED_LOCK};

use super::errors::{DosError, DosResult, allocate, set_io_err, split};
use super::file_system::FileInfo;
use super::paths::Object;
use super::patterns::Pattern;
use super::{cd_timing, examine, file_part, locks, paths};
use crate::exec::alloc_vec::free_vec;
use crate::exec::signals;
use crate::prelude::*;

type Anchor = Ptr<AnchorPath>;

declare! {
    functions {
        -822 MatchFirst(pattern: Text = D1, anchor: Anchor = D2) -> i32 = match_first;
        -828 MatchNext(anchor: Anchor = D1) -> i32 = match_next;
        -834 MatchEnd(anchor: Anchor = D1) -> () = match_end;
    }
}

layout! {
    AnchorPath[282] {
        0 base: Ptr<AChain>,
        4 last: Ptr<AChain>,
        8 break_bits: Bits,
        12 found_break: u32,
        16 flags: u8,
        18 strlen: i16,
        20 info: FileInfoBlock,
        280 buffer: u8,
    }

    AChain[274] {
        0 child: Ptr<AChain>,
        4 parent: Ptr<AChain>,
        8 lock: Bptr<FileLock>,
        12 info: FileInfoBlock,
    }
}

const APF_ITSWILD: u8 = 1 << 1;
const APF_DODIR: u8 = 1 << 2;
const APF_DIDDIR: u8 = 1 << 3;
const APF_DIR_CHANGED: u8 = 1 << 6;

/// A file or directory that matched, and its path as the pattern spells it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Match {
    pub object: Object,
    pub info: FileInfo,
    pub path: String,
}

/// A directory that is being scanned.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Level {
    directory: Match,
    /// Which part of the pattern its entries must match. None, if the program asked to enter it.
    part: Option<usize>,
    key: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Search {
    parts: Vec<Pattern>,
    levels: Vec<Level>,
    /// The one match of a path with no wildcard, until it has been returned.
    only: Option<Match>,
    /// The last match, if it is a directory that the program may ask to enter.
    last: Option<Match>,
    /// The `AChain`s that the program sees, from the outermost directory in. The last one holds the last match.
    chains: Vec<(Ptr<AChain>, Object)>,
}

impl Search {
    fn new(os: &mut Context, pattern: &str) -> DosResult<Self> {
        let (mut fixed, mut parts) = (pattern.find(':').map_or(0, |colon| colon + 1), Vec::new());
        for name in pattern[fixed..].split_inclusive('/') {
            let part = Pattern::new(os, name.trim_end_matches('/'))?;
            if part.is_wild || !parts.is_empty() { parts.push(part) } else { fixed += name.len() }
        }
        let (object, info) = paths::find(os, &pattern[..fixed])?;
        let start = Match { object, info, path: pattern[..fixed].into() };
        Ok(match parts.is_empty() {
            true => Self { only: Some(start), ..Self::default() },
            false => Self { parts, levels: vec![Level { directory: start, part: Some(0), key: 0 }], ..Self::default() },
        })
    }

    /// The next match, and whether it is a directory that is now being left.
    fn next(&mut self, os: &mut Context) -> DosResult<Option<(Match, bool)>> {
        if let Some(only) = self.only.take() {
            return Ok(Some((only, false)));
        }
        while let Some(mut level) = self.levels.pop() {
            let Some((key, info)) = level.directory.object.next_entry(os, level.key)? else {
                if level.part.is_none() {
                    return Ok(Some((level.directory, true)));
                }
                continue;
            };
            let (object, path, part) = (
                level.directory.object.child(&info.name),
                file_part::joined(&level.directory.path, &info.name),
                level.part,
            );
            level.key = key;
            self.levels.push(level);
            let found = Match { object, info, path };
            match part {
                Some(part) if !self.parts.get(part).map_or(Ok(false), |it| it.matches(&found.info.name))? => {}
                Some(part) if part + 1 < self.parts.len() => {
                    if found.info.is_directory {
                        self.levels.push(Level { directory: found, part: Some(part + 1), key: 0 });
                    }
                }
                _ => return Ok(Some((found, false))),
            }
        }
        Ok(None)
    }

    /// Makes the chain end at this directory, and says whether that changed it.
    fn move_to(&mut self, os: &mut Context, anchor: Anchor, directory: Object) -> DosResult<bool> {
        let above: Vec<_> = std::iter::successors(Some(directory.clone()), Object::parent).collect();
        let kept = self.chains.iter().take_while(|(_, held)| above.contains(held)).count();
        let changed = self.trim(os, kept)?;
        let parent = self.chains.last().map_or(Ptr::NULL, |&(chain, _)| chain);
        if self.chains.last().is_some_and(|(_, held)| *held == directory) {
            os.set(parent.child(), Ptr::NULL);
            os.set(anchor.last(), parent);
            return Ok(changed);
        }
        let chain = allocate::<AChain>(os, AChain::SIZE)?;
        self.chains.push((chain, directory.clone()));
        let lock = locks::lock(os, directory, SHARED_LOCK)?;
        os.set(chain.lock(), lock);
        os.set(chain.parent(), parent);
        os.set(parent.non_null().map_or(anchor.base(), |parent| parent.child()), chain);
        os.set(anchor.last(), chain);
        Ok(true)
    }

    fn trim(&mut self, os: &mut Context, kept: usize) -> Result<bool> {
        let dropped = self.chains.split_off(kept);
        for &(chain, _) in &dropped {
            locks::unlock(os, os.get(chain.lock()))?;
            free_vec(os, chain)?;
        }
        Ok(!dropped.is_empty())
    }

    fn advance(&mut self, os: &mut Context, anchor: Anchor) -> DosResult<()> {
        let breaks = os.get(anchor.break_bits());
        let found_break = signals::set_signal(os, Bits(0), breaks).0 & breaks.0;
        os.set(anchor.found_break(), found_break);
        if found_break != 0 {
            return Err(DosError::Break.into());
        }
        if self.only.is_none() && !self.chains.is_empty() {
            if let Some(directory) = self.last.take().filter(|_| os.get(anchor.flags()) & APF_DODIR != 0) {
                self.levels.push(Level { directory, part: None, key: 0 });
            }
            os.clear_bits(anchor.flags(), APF_DODIR);
        }
        os.clear_bits(anchor.flags(), APF_DIDDIR | APF_DIR_CHANGED);
        let (found, is_left) = self.next(os)?.ok_or(DosError::NoMoreEntries)?;
        let changed = self.move_to(os, anchor, found.object.parent().unwrap_or(found.object.clone()))?;
        os.set_bits(anchor.flags(), if is_left { APF_DIDDIR } else { 0 } | if changed { APF_DIR_CHANGED } else { 0 });
        for fib in [anchor.info(), os.get(anchor.last()).info()] {
            examine::examine(os, &found.object, fib)?;
        }
        let room = os.get(anchor.strlen());
        let fits = room <= 0 || os.write_text(anchor.buffer(), room as u32, &found.path);
        self.last = (found.info.is_directory && !is_left).then_some(found);
        if fits { Ok(()) } else { Err(DosError::BufferOverflow.into()) }
    }
}

/// All that a pattern matches, and whether it has a wildcard.
pub fn expand(os: &mut Context, pattern: &str) -> DosResult<(Vec<Match>, bool)> {
    let (mut search, mut all) = (Search::new(os, pattern)?, Vec::new());
    while let Some((found, _)) = search.next(os)? {
        all.push(found);
    }
    Ok((all, !search.parts.is_empty()))
}

fn answer(os: &mut Context, result: DosResult<()>) -> Result<Flow<i32>> {
    let code = split(result)?.map_or_else(|error| error as i32, |()| 0);
    set_io_err(os, code);
    Ok(cd_timing::answer(os, code))
}

fn match_first(os: &mut Context, pattern: Text, anchor: Anchor) -> Result<Flow<i32>> {
    match_end(os, anchor)?;
    match Search::new(os, &os.text(pattern)) {
        Ok(search) => {
            os.clear_bits(anchor.flags(), APF_ITSWILD);
            os.set_bits(anchor.flags(), if search.parts.is_empty() { 0 } else { APF_ITSWILD });
            os.state.dos.searches.insert(anchor, search);
            match_next(os, anchor)
        }
        Err(failure) => answer(os, Err(failure)),
    }
}

fn match_next(os: &mut Context, anchor: Anchor) -> Result<Flow<i32>> {
    let Some(mut search) = os.state.dos.searches.remove(&anchor) else {
        return answer(os, Err(DosError::NoMoreEntries.into()));
    };
    let result = search.advance(os, anchor);
    os.state.dos.searches.insert(anchor, search);
    answer(os, result)
}

fn match_end(os: &mut Context, anchor: Anchor) -> Result<()> {
    if let Some(mut search) = os.state.dos.searches.remove(&anchor) {
        search.trim(os, 0)?;
    }
    if !anchor.is_null() {
        os.set(anchor.base(), Ptr::NULL);
        os.set(anchor.last(), Ptr::NULL);
    }
    Ok(())
}
