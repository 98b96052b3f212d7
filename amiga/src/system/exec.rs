//! ExecBase, its lists and resident tags.

use super::dos::Dos;
use super::library::Library;
use super::memory::Region;
use super::task::Task;
use super::view::View;
use crate::exec::{self, ABS_EXEC_BASE, ExecBase, RTC_MATCHWORD, Resident};
use crate::{GuestMemory, Layout, Ptr};

/// ExecBase.
pub type Exec<'a> = View<'a, ExecBase>;

impl<'a> Exec<'a> {
    /// ExecBase, for looking at. There is none early in a boot, or once a program has taken its memory.
    ///
    /// It need not be [ready](Self::is_ready): AROS has tasks and libraries long before it sets `ChkBase`.
    pub fn of(memory: &'a dyn GuestMemory) -> Option<Self> {
        Some(Self::unchecked(memory))
            .filter(|exec| exec.is_ready() || exec.address() != 0 && exec.name() == "exec.library")
    }

    /// ExecBase, if it [is ready](Self::is_ready).
    pub fn ready(memory: &'a dyn GuestMemory) -> Option<Self> {
        Some(Self::unchecked(memory)).filter(|exec| exec.is_ready())
    }

    /// Whatever address 4 points at.
    pub fn unchecked(memory: &'a dyn GuestMemory) -> Self {
        Self::at(memory, GuestMemory::get(&memory, ABS_EXEC_BASE).address())
    }

    /// Whether `ChkBase` holds the complement of the base. Only then is it safe to call exec's functions.
    pub fn is_ready(self) -> bool {
        self.address() != 0 && self.get(ExecBase::chk_base) == !self.address()
    }

    /// Whether neither `Disable` nor `Forbid` is in force.
    pub fn may_switch(self) -> bool {
        self.get(ExecBase::id_nest_count) < 0 && self.get(ExecBase::td_nest_count) < 0
    }

    /// The upper bound of the supervisor's stack.
    pub fn system_stack_top(self) -> u32 {
        self.get(ExecBase::sys_stk_upper).address()
    }

    /// The task that is running, or that ran last.
    pub fn this_task(self) -> Task<'a> {
        View::at(self.memory, self.get(ExecBase::this_task).address())
    }

    /// The task that ran last, then the ready ones, then the waiting ones.
    pub fn tasks(self) -> Vec<Task<'a>> {
        let this = self.this_task();
        let listed = self.list::<exec::Task>(ExecBase::task_ready).chain(self.list(ExecBase::task_wait));
        let others = listed.filter(|task| task.address() != this.address());
        Some(this).filter(|this| this.address() != 0).into_iter().chain(others).collect()
    }

    /// The libraries, then the devices, then the resources.
    pub fn libraries(self) -> impl Iterator<Item = Library<'a>> {
        let lists = [ExecBase::lib_list, ExecBase::device_list, ExecBase::resource_list];
        lists.into_iter().flat_map(move |list| self.list(list))
    }

    /// The library, device or resource with a name, in any letter case.
    pub fn library(self, name: &str) -> Option<Library<'a>> {
        self.libraries().find(|library| library.name().eq_ignore_ascii_case(name))
    }

    /// dos.library, once it has started.
    pub fn dos(self) -> Option<Dos<'a>> {
        self.find(ExecBase::lib_list, "dos.library")
    }

    /// The regions of the memory list.
    pub fn regions(self) -> impl Iterator<Item = Region<'a>> {
        self.list(ExecBase::mem_list)
    }
}

/// The resident tags in a stretch of memory.
pub fn residents(memory: &impl GuestMemory, start: u32, size: u32) -> impl Iterator<Item = Ptr<Resident>> {
    let offsets = (0..size.saturating_sub(Resident::SIZE - 1)).step_by(2);
    let places = offsets.map(move |offset| Ptr::<Resident>::at(start.wrapping_add(offset)));
    places.filter(|&tag| memory.get(tag.match_word()) == RTC_MATCHWORD && memory.get(tag.match_tag()) == tag)
}
