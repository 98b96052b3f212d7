//! Who has each channel: keys, precedence, stealing and locks.

use serde::{Deserialize, Serialize};

use super::*;

const MAX_CHOICES: u32 = 16;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Owner {
    key: u16,
    precedence: i8,
    /// A channel stays locked until it is freed, even after the lock's request has been replied to.
    is_locked: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    owners: [Option<Owner>; 4],
    last_key: u16,
    locks: Queue<Request>,
    /// Allocations that have yet to succeed.
    waiting: Queue<Request>,
}

fn state<'a>(os: &'a mut Context) -> &'a mut State {
    &mut os.state.devices.audio.allocation
}

fn owner(os: &Context, channel: Channel) -> Option<Owner> {
    os.state.devices.audio.allocation.owners[channel.0 as usize]
}

fn those(os: &Context, set: u32, test: impl Fn(Owner) -> bool) -> u32 {
    Channel::each(set).filter(|&channel| owner(os, channel).is_some_and(&test)).map(Channel::bit).sum()
}

fn change(os: &mut Context, set: u32, change: impl Fn(&mut Owner)) {
    Channel::each(set).for_each(|channel| state(os).owners[channel.0 as usize].iter_mut().for_each(&change));
}

/// The channels in `set` whose allocation key matches the request's.
pub fn owned(os: &Context, request: Request, set: u32) -> u32 {
    those(os, set, |owner| owner.key == os.get(request.key()))
}

/// The first of a request's choices that is free, or else the one that steals at the lowest precedence.
fn choose(os: &Context, request: Request) -> Option<u32> {
    let (choices, count) = (os.get(request.data()), os.get(request.length()).min(MAX_CHOICES));
    if count == 0 {
        return Some(0);
    }
    let cost = |set: u32| Channel::each(set).filter_map(|channel| Some(owner(os, channel)?.precedence)).max();
    let sets = (0..count).map(|index| u32::from(os.get(choices.index(index))) & ALL_CHANNELS);
    sets.min_by_key(|&set| cost(set)).filter(|&set| cost(set) < Some(os.get(request.precedence())))
}

fn new_key(os: &mut Context) -> u16 {
    loop {
        let key = state(os).last_key.wrapping_add(1);
        state(os).last_key = key;
        if key != 0 && those(os, ALL_CHANNELS, |owner| owner.key == key) == 0 {
            return key;
        }
    }
}

fn take(os: &mut Context, request: Request, set: u32) -> Result<()> {
    if os.get(request.key()) == 0 {
        let key = new_key(os);
        os.set(request.key(), key);
    }
    let owner = Owner { key: os.get(request.key()), precedence: os.get(request.precedence()), is_locked: false };
    for channel in Channel::each(set) {
        writes::reset(os, channel)?;
        state(os).owners[channel.0 as usize] = Some(owner);
    }
    os.set(request.channels(), set);
    Ok(())
}

/// Allocates channels for `OpenDevice`, which cannot wait, and says whether it succeeded.
pub fn take_at_once(os: &mut Context, request: Request) -> Result<bool> {
    let set = choose(os, request).filter(|&set| those(os, set, |owner| owner.is_locked) == 0);
    os.set(request.channels(), 0);
    set.map_or(Ok(false), |set| take(os, request, set).map(|()| true))
}

pub fn allocate(os: &mut Context, request: Request) -> Result<()> {
    state(os).waiting.remove(request);
    os.set(request.channels(), 0);
    match choose(os, request).map(|set| (set, those(os, set, |owner| owner.is_locked))) {
        Some((set, 0)) => return take(os, request, set).and_then(|()| io::complete(os, request, 0)),
        None if has_flag(os, request, ADIOF_NOWAIT) => return io::complete(os, request, ADIOERR_ALLOCFAILED),
        None => {}
        Some((_, locked)) => {
            for lock in state(os).locks.all() {
                if os.get(lock.channels()) & locked != 0 {
                    state(os).locks.remove(lock);
                    io::complete(os, lock, ADIOERR_CHANNELSTOLEN)?;
                }
            }
        }
    }
    io::defer(os, request);
    state(os).waiting.push(request);
    Ok(())
}

fn retry(os: &mut Context) -> Result<()> {
    let mut waiting = state(os).waiting.take();
    waiting.sort_by_key(|request| std::cmp::Reverse(os.get(request.precedence())));
    waiting.into_iter().try_for_each(|request| allocate(os, request))
}

pub fn free(os: &mut Context, set: u32) -> Result<()> {
    for channel in Channel::each(set) {
        writes::reset(os, channel)?;
        state(os).owners[channel.0 as usize] = None;
    }
    for lock in state(os).locks.all() {
        os.clear_bits(lock.channels(), set);
        if os.get(lock.channels()) & ALL_CHANNELS == 0 {
            state(os).locks.remove(lock);
            io::complete(os, lock, 0)?;
        }
    }
    retry(os)
}

pub fn set_precedence(os: &mut Context, set: u32, precedence: i8) -> Result<()> {
    change(os, set, |owner| owner.precedence = precedence);
    retry(os)
}

pub fn lock(os: &mut Context, request: Request, set: u32) {
    change(os, set, |owner| owner.is_locked = true);
    io::defer(os, request);
    state(os).locks.push(request);
}

/// Removes a waiting lock or allocation request without replying to it, and says whether it was found.
pub fn withdraw(os: &mut Context, request: Request) -> bool {
    state(os).locks.remove(request) | state(os).waiting.remove(request)
}
