//! The list of a bitmap's layers, and the locks on it and on them.

use spellbound_amiga::exec::SignalSemaphore;

use super::arrange::layers;
use super::clip_rects;
use super::types::*;
use crate::exec::semaphores::ObtainSemaphore;
use crate::exec::{lists, memory, semaphores};
use crate::prelude::*;

type Info = Ptr<LayerInfo>;

declare! {
    functions {
        -30 InitLayers(info: Info = A0) -> () = init_layers;
        -96 LockLayer(layer: Ptr<Layer> = A1) -> () = lock_layer;
        -102 UnlockLayer(layer: Ptr<Layer> = A0) -> () = unlock_layer;
        -108 LockLayers(info: Info = A0) -> ()
            = |os: &mut Context, info: Info| Flow::call(obtain(os, info.lock()), LayersBeingLocked(info, 0));
        -114 UnlockLayers(info: Info = A0) -> () = unlock_layers;
        -120 LockLayerInfo(info: Info = A0) -> () = |os, info: Info| lock(os, info.lock());
        -132 WhichLayer(info: Info = A0, x: i16 = D0, y: i16 = D1) -> Ptr<Layer> = which_layer;
        -138 UnlockLayerInfo(info: Info = A0) -> () = |os, info: Info| semaphores::release(os, info.lock());
        -144 NewLayerInfo() -> Info = new_layer_info;
        -150 DisposeLayerInfo(info: Info = A0) -> () = |os, info| memory::free(os, info, LayerInfo::SIZE);
        -156 FattenLayerInfo(info: Info = A0) -> bool = fatten_layer_info;
        -162 ThinLayerInfo(info: Info = A0) -> ()
            = |os: &mut Context, info: Info| os.clear_bits(info.flags(), NEWLAYERINFO_CALLED);
        -204 InstallLayerInfoHook(info: Info = A0, hook: Ptr = A1) -> Ptr
            = |os: &mut Context, info: Info, hook| os.replace(info.blank_hook(), hook);
    }
    steps {
        LayerLockObtained() -> () = |_| ();
        LayersBeingLocked(info: Info, done: u32) -> () = lock_next;
    }
}

pub fn init_layers(os: &mut Context, info: Info) {
    os.clear(info, LayerInfo::SIZE);
    semaphores::init_semaphore(os, info.lock());
    lists::new_list(os, info.gs_head());
}

pub fn fatten_layer_info(os: &mut Context, info: Info) -> bool {
    os.set_bits(info.flags(), NEWLAYERINFO_CALLED);
    true
}

fn new_layer_info(os: &mut Context) -> Result<Info> {
    let Some(info) = memory::allocate_own(os, LayerInfo::SIZE)? else { return Ok(Ptr::NULL) };
    init_layers(os, info);
    fatten_layer_info(os, info);
    Ok(info)
}

pub fn which_layer(os: &mut Context, info: Info, x: i16, y: i16) -> Result<Ptr<Layer>> {
    let holds_point = |&layer: &Ptr<Layer>| clip_rects::bounds(os, layer).contains(x.into(), y.into());
    Ok(layers(os, info)?.into_iter().find(holds_point).unwrap_or_default())
}

fn obtain(os: &Context, semaphore: Ptr<SignalSemaphore>) -> Call {
    Call::vector(os.sys(), ObtainSemaphore).with(Reg::A0, semaphore)
}

fn lock(os: &mut Context, semaphore: Ptr<SignalSemaphore>) -> Flow<()> {
    match semaphores::attempt(os, semaphore, false) {
        true => Flow::Done(()),
        false => Flow::call(obtain(os, semaphore), LayerLockObtained()),
    }
}

pub fn lock_layer(os: &mut Context, layer: Ptr<Layer>) -> Flow<()> {
    lock(os, layer.lock())
}

pub fn unlock_layer(os: &mut Context, layer: Ptr<Layer>) -> Result<()> {
    semaphores::release(os, layer.lock())
}

fn lock_next(os: &mut Context, info: Info, done: u32) -> Result<Flow<()>> {
    Ok(match layers(os, info)?.get(done as usize) {
        Some(layer) => Flow::call(obtain(os, layer.lock()), LayersBeingLocked(info, done + 1)),
        None => {
            os.add(info.lock_layers_count(), 1);
            Flow::Done(())
        }
    })
}

fn unlock_layers(os: &mut Context, info: Info) -> Result<()> {
    os.add(info.lock_layers_count(), -1);
    layers(os, info)?.into_iter().try_for_each(|layer| unlock_layer(os, layer))?;
    semaphores::release(os, info.lock())
}
