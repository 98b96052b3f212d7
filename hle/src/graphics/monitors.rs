//! Monitor specifications, and the nodes that extend a view or a viewport.

use super::gfx;
use super::modes::Monitor;
use super::raster_types::Rectangle;
use super::types::*;
use crate::exec::{lists, memory, semaphores};
use crate::names::same_name;
use crate::prelude::*;

declare! {
    functions {
        -660 GfxNew(kind: u32 = D0) -> Ptr<ExtendedNode> = gfx_new;
        -666 GfxFree(node: Ptr<ExtendedNode> = A0) -> () = gfx_free;
        -672 GfxAssociate(associate: Ptr = A0, node: Ptr<ExtendedNode> = A1) -> () = gfx_associate;
        -702 GfxLookUp(associate: Ptr = A0) -> Ptr<ExtendedNode> = |os, it| look_up(os, it).unwrap_or_default();
        -714 OpenMonitor(name: Text = A1, id: Bits = D0) -> Ptr<MonitorSpec> = open_monitor;
        -720 CloseMonitor(spec: Ptr<MonitorSpec> = A0) -> bool = close_monitor;
    }
}

pub const COLOUR_CLOCKS: u16 = 226;
const MONITOR_SPEC_TYPE: u32 = 4;
const NT_GRAPHICS: u8 = 18;
const SS_GRAPHICS: u8 = 2;
const RATIO_UNITY: i32 = 16;
const MONITORS: [Monitor; 2] = [Monitor::Ntsc, Monitor::Pal];

fn size_of_node(kind: u32) -> Option<u32> {
    const SPECIAL_MONITOR_SIZE: u32 = 58;
    let sizes = [ViewExtra::SIZE, ViewPortExtra::SIZE, SPECIAL_MONITOR_SIZE, MonitorSpec::SIZE];
    sizes.get(kind.checked_sub(1)? as usize).copied()
}

pub fn gfx_new(os: &mut Context, kind: u32) -> Result<Ptr<ExtendedNode>> {
    let Some(size) = size_of_node(kind) else { return Ok(Ptr::NULL) };
    let Some(node) = memory::allocate_own::<ExtendedNode>(os, size)? else { return Ok(Ptr::NULL) };
    os.set(node.node().kind(), NT_GRAPHICS);
    os.set(node.subsystem(), SS_GRAPHICS);
    os.set(node.subtype(), kind as u8);
    os.set(node.library(), gfx(os));
    Ok(node)
}

pub fn gfx_free(os: &mut Context, node: Ptr<ExtendedNode>) -> Result<()> {
    if node.is_null() {
        return Ok(());
    }
    let size = size_of_node(os.get(node.subtype()).into()).filter(|_| os.get(node.subsystem()) == SS_GRAPHICS);
    let size = size.ok_or_else(|| Fault::misuse(format!("{node:?} did not come from GfxNew")))?;
    os.state.graphics.associates.retain(|_, &mut other| other != node);
    memory::free(os, node, size)
}

pub fn gfx_associate(os: &mut Context, associate: Ptr, node: Ptr<ExtendedNode>) {
    if !associate.is_null() && !node.is_null() {
        os.set(node.associate(), associate);
        os.state.graphics.associates.insert(associate, node);
    }
}

pub fn look_up(os: &Context, associate: Ptr) -> Option<Ptr<ExtendedNode>> {
    os.state.graphics.associates.get(&associate).copied()
}

/// Where a view may start: left, top, right and bottom.
pub fn legal_view(monitor: Monitor) -> [i32; 4] {
    let lowest = i32::from(monitor.total_rows()) - monitor.nominal_rows();
    [0x5D, monitor.min_row().into(), 0x88, lowest]
}

pub fn write_rectangle(os: &mut Context, at: Ptr<Rectangle>, edges: [i32; 4]) {
    for (field, edge) in [at.min_x(), at.min_y(), at.max_x(), at.max_y()].into_iter().zip(edges) {
        os.set(field, edge as i16);
    }
}

pub fn read_rectangle(os: &Context, at: Ptr<Rectangle>) -> [i32; 4] {
    [at.min_x(), at.min_y(), at.max_x(), at.max_y()].map(|field| os.get(field).into())
}

pub fn spec(os: &Context, monitor: Monitor) -> Ptr<MonitorSpec> {
    os.state.graphics.monitors[monitor as usize]
}

fn name_of(monitor: Monitor) -> String {
    format!("{}.monitor", monitor.name().to_lowercase())
}

pub fn init(os: &mut Context) -> Result<()> {
    let gfx = gfx(os);
    for monitor in MONITORS {
        let (spec, name) = (gfx_new(os, MONITOR_SPEC_TYPE)?.cast::<MonitorSpec>(), name_of(monitor));
        let name = memory::require_text(os, &name)?;
        os.set(spec.node().name(), name);
        os.set(spec.flags(), 1 << monitor as u16);
        os.set(spec.ratio_h(), RATIO_UNITY);
        os.set(spec.ratio_v(), RATIO_UNITY);
        os.set(spec.total_rows(), monitor.total_rows());
        os.set(spec.total_color_clocks(), COLOUR_CLOCKS);
        os.set(spec.denise_max_display_column(), 455);
        os.set(spec.denise_min_display_column(), 93);
        os.set(spec.beam_con0(), monitor.beamcon0());
        os.set(spec.min_row(), monitor.min_row());
        os.set(spec.x_offset(), 9);
        write_rectangle(os, spec.legal_view(), legal_view(monitor));
        lists::new_list(os, spec.display_info_data_base());
        semaphores::init_semaphore(os, spec.semaphore());
        lists::add_tail(os, gfx.monitor_list(), spec.node());
        os.state.graphics.monitors[monitor as usize] = spec;
    }
    for field in [gfx.current_monitor(), gfx.default_monitor(), gfx.natural_monitor()] {
        os.set(field, spec(os, Monitor::natural(os.hardware)));
    }
    Ok(())
}

fn open_monitor(os: &mut Context, name: Text, Bits(id): Bits) -> Ptr<MonitorSpec> {
    let monitor = match os.text(name) {
        _ if name.0.is_null() => Monitor::of_id(os.hardware, id),
        name if same_name(&name, "default.monitor") => Some(Monitor::natural(os.hardware)),
        name => MONITORS.into_iter().find(|&monitor| same_name(&name, &name_of(monitor))),
    };
    let Some(spec) = monitor.map(|monitor| spec(os, monitor)) else { return Ptr::NULL };
    os.add(spec.open_count(), 1);
    spec
}

/// As the autodoc specifies, it returns true on an error.
fn close_monitor(os: &mut Context, spec: Ptr<MonitorSpec>) -> bool {
    let is_open = os.state.graphics.monitors.contains(&spec) && os.get(spec.open_count()) != 0;
    if is_open {
        os.add(spec.open_count(), -1);
    }
    !is_open
}

/// The monitor that a view is shown on: that of its `ViewExtra`, or else of its first viewport.
pub fn of_view(os: &Context, view: Ptr<View>) -> Monitor {
    let extra = look_up(os, view.cast()).map(|extra| os.get(extra.cast::<ViewExtra>().monitor()));
    let named = MONITORS.into_iter().find(|&monitor| Some(spec(os, monitor)) == extra);
    let first = view.non_null().and_then(|view| os.get(view.view_port()).non_null());
    let monitor = named.or(first.map(|view_port| super::modes::Mode::of_view_port(os, view_port).monitor));
    monitor.filter(|_| os.hardware.aga).unwrap_or(Monitor::natural(os.hardware))
}
