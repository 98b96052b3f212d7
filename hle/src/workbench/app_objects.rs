//! AppWindows, AppIcons and AppMenuItems, which can be added only once Workbench has been loaded.

use crate::exec::memory;
use crate::prelude::*;

declare! {
    functions {
        // No window shows the icon that has changed.
        -30 UpdateWorkbench(name: Text = A0, parent: Bptr = A1, exists: bool = D0) -> () = |_, _, _, _| ();
        -42 StartWorkbench(flags: Bits = D0) -> bool = start_workbench;
        -48 AddAppWindowA(id: u32 = D0, window: Ptr = A0, port: Ptr = A1) -> Ptr
            = |os, _, window, port| add(os, AppKind::Window, [window, port]);
        -54 RemoveAppWindow(handle: Ptr = A0) -> bool = |os, handle| remove(os, AppKind::Window, handle);
        -60 AddAppIconA(id: u32 = D0, label: Text = A0, port: Ptr = A1, icon: Ptr = A3) -> Ptr
            = |os, _, _, port, icon| add(os, AppKind::Icon, [icon, port]);
        -66 RemoveAppIcon(handle: Ptr = A0) -> bool = |os, handle| remove(os, AppKind::Icon, handle);
        -72 AddAppMenuItemA(id: u32 = D0, label: Text = A0, port: Ptr = A1) -> Ptr
            = |os, _, label: Text, port| add(os, AppKind::MenuItem, [label.0, port]);
        -78 RemoveAppMenuItem(handle: Ptr = A0) -> bool = |os, handle| remove(os, AppKind::MenuItem, handle);
        -90 WBInfo(lock: Bptr = A0, name: Text = A1, screen: Ptr = A2) -> bool = wb_info;
    }
}

/// The structures are private, and the includes give each one pointer.
const HANDLE_SIZE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AppKind {
    Window,
    Icon,
    MenuItem,
}

/// What `LoadWB` calls. It fails if Workbench is already loaded.
fn start_workbench(os: &mut Context, _flags: Bits) -> bool {
    !std::mem::replace(&mut os.state.workbench.is_loaded, true)
}

fn add(os: &mut Context, kind: AppKind, required: [Ptr; 2]) -> Result<Ptr> {
    if !os.state.workbench.is_loaded || required.contains(&Ptr::NULL) {
        return Ok(Ptr::NULL);
    }
    let handle = memory::allocate_own(os, HANDLE_SIZE)?;
    os.state.workbench.app_objects.extend(handle.map(|handle| (handle, kind)));
    Ok(handle.unwrap_or_default())
}

fn remove(os: &mut Context, kind: AppKind, handle: Ptr) -> Result<bool> {
    if os.state.workbench.app_objects.get(&handle) != Some(&kind) {
        return Ok(false);
    }
    os.state.workbench.app_objects.remove(&handle);
    memory::free(os, handle, HANDLE_SIZE).map(|()| true)
}

/// The answer for a requester that did not come up.
fn wb_info(os: &mut Context, _lock: Bptr, name: Text, _screen: Ptr) -> bool {
    os.notice(format!("WBInfo: there is no desktop to show the icon of {:?}", os.text(name)));
    false
}
