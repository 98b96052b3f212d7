//! The helpers for a program's own windows and screens.

use super::types::*;
use crate::asl::sleep::{self, Sleep};
use crate::exec::memory;
use crate::graphics::modes::Mode;
use crate::graphics::monitors::read_rectangle;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::remake_display::ScreenToFront;
use crate::intuition::types::{NewWindow, Screen, Window};
use crate::intuition::{INTUITION, check_screen, check_window, pointer, read_box, windows, write_box};
use crate::prelude::*;

declare! {
    functions {
        -114 rtSetWaitPointer(window: Ptr<Window> = A0) -> () = set_wait_pointer;
        -120 rtGetVScreenSize(screen: Ptr<Screen> = A0, width: Ptr<i32> = A1, height: Ptr<i32> = A2) -> i32
            = get_visible_size;
        -126 rtSetReqPosition(
            position: u32 = D0, new: Ptr<NewWindow> = A0, screen: Ptr<Screen> = A1, window: Ptr<Window> = A2
        ) -> () = set_position;
        -132 rtSpread(
            positions: Ptr<i32> = A0, sizes: Ptr<i32> = A1, total: i32 = D0, min: i32 = D1, max: i32 = D2,
            count: u16 = D3
        ) -> () = spread;
        -138 rtScreenToFrontSafely(screen: Ptr<Screen> = A0) -> () = screen_to_front;
        -150 rtCloseWindowSafely(window: Ptr<Window> = A0) -> () = close_window;
        -156 rtLockWindow(window: Ptr<Window> = A0) -> Ptr<Sleep> = lock_window;
        -162 rtUnlockWindow(window: Ptr<Window> = A0, lock: Ptr<Sleep> = A1) -> () = unlock_window;
    }
    steps {
        RtWindowUnlocked(lock: Ptr<Sleep>) -> () = |os, lock| memory::free(os, lock, Sleep::SIZE);
    }
}

fn set_wait_pointer(os: &mut Context, window: Ptr<Window>) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    sleep::queue_busy_pointer(os, &mut calls, window)?;
    calls.run(os, ())
}

/// The part of a screen that is on display, in its own pixels.
fn visible_box(os: &Context, screen: Ptr<Screen>) -> [i32; 4] {
    let (bounds, clip) = (read_box(os, screen.left_edge().cast()), read_rectangle(os, screen.display_clip()));
    let size = [0, 1].map(|i| bounds[2 + i].min(clip[2 + i] + 1 - clip[i]));
    let corner = [0, 1].map(|i| (clip[i] - bounds[i]).min(bounds[2 + i] - size[i]).max(0));
    [corner[0], corner[1], size[0], size[1]]
}

/// The result is a vertical spacing that suits the screen.
fn get_visible_size(os: &mut Context, screen: Ptr<Screen>, width: Ptr<i32>, height: Ptr<i32>) -> i32 {
    let visible = visible_box(os, screen);
    os.set(width, visible[2]);
    os.set(height, visible[3]);
    2 * Mode::of_view_port(os, screen.view_port()).rows_per_line()
}

/// The new window's corner is an offset from the position, or with `REQPOS_POINTER` the spot that the pointer is on.
fn set_position(os: &mut Context, position: u32, new: Ptr<NewWindow>, screen: Ptr<Screen>, window: Ptr<Window>) {
    let (mut bounds, visible) = (read_box(os, new.bounds()), visible_box(os, screen));
    let parent = window.non_null().filter(|_| matches!(position, REQPOS_CENTERWIN | REQPOS_TOPLEFTWIN));
    let area = parent.map_or(visible, |window| read_box(os, window.bounds()));
    for (i, mouse) in [screen.mouse_x(), screen.mouse_y()].into_iter().enumerate() {
        let wanted = match position {
            REQPOS_POINTER => i32::from(os.get(mouse)) - bounds[i],
            REQPOS_CENTERWIN | REQPOS_CENTERSCR => area[i] + (area[2 + i] - bounds[2 + i]) / 2 + bounds[i],
            _ => area[i] + bounds[i],
        };
        bounds[i] = wanted.min(visible[i] + visible[2 + i] - bounds[2 + i]).max(visible[i]);
    }
    write_box(os, new.bounds(), bounds);
}

/// The first object starts at `min`, the last ends at `max`, and the gaps are as equal as they can be.
fn spread(os: &mut Context, positions: Ptr<i32>, sizes: Ptr<i32>, total: i32, min: i32, max: i32, count: u16) {
    let (room, gaps) = (i64::from(max) - i64::from(min) - i64::from(total), (i64::from(count) - 1).max(1));
    let mut filled = i64::from(min);
    os.charge_transfer(8 * u32::from(count));
    for index in 0..u32::from(count) {
        let size = os.get(sizes.index(index));
        os.set(positions.index(index), (filled + room * i64::from(index) / gaps) as i32);
        filled += i64::from(size);
    }
}

fn screen_to_front(os: &mut Context, screen: Ptr<Screen>) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if check_screen(os, screen).is_ok() {
        calls.call(os, &INTUITION, ScreenToFront).with(Reg::A0, screen);
    }
    calls.run(os, ())
}

/// Our `CloseWindow` takes the window's messages off a port that is shared, and leaves the port alone.
fn close_window(os: &mut Context, window: Ptr<Window>) -> Result<Flow<()>> {
    let mut calls = CallQueue::default();
    if check_window(os, window).is_ok() {
        // The port may be the one that Intuition made for this window, and others may still be using it.
        os.set(window.own_port(), Ptr::NULL);
    }
    calls.call(os, &INTUITION, windows::CloseWindow).with(Reg::A0, window);
    calls.run(os, ())
}

fn lock_window(os: &mut Context, window: Ptr<Window>) -> Result<Flow<Ptr<Sleep>>> {
    check_window(os, window)?;
    let Some(lock) = memory::allocate_own(os, Sleep::SIZE)? else { return Ok(Flow::Done(Ptr::NULL)) };
    let mut calls = CallQueue::default();
    sleep::queue_sleep(os, &mut calls, lock, window)?;
    calls.run(os, lock)
}

fn unlock_window(os: &mut Context, window: Ptr<Window>, lock: Ptr<Sleep>) -> Result<Flow<()>> {
    if lock.is_null() {
        return Ok(Flow::Done(()));
    }
    check_window(os, window)?;
    let mut calls = CallQueue::default();
    sleep::queue_wake(os, &mut calls, lock, window);
    pointer::show(os)?;
    Ok(Flow::call(calls.into_call(os), RtWindowUnlocked(lock)))
}
