//! The calls on layers that belong to graphics.library.

use super::draw_lock::Guard;
use crate::exec::semaphores;
use crate::layers::arrange::exchange_with_super;
use crate::layers::layer_info::{lock_layer, unlock_layer};
use crate::layers::types::Layer;
use crate::modules::GRAPHICS;
use crate::prelude::*;

declare! {
    functions {
        -432 LockLayerRom(layer: Ptr<Layer> = A5) -> () = lock_layer;
        -438 UnlockLayerRom(layer: Ptr<Layer> = A5) -> () = unlock_layer;
        -444 SyncSBitMap(layer: Ptr<Layer> = A0) -> () = |os, layer| exchange(os, SyncSBitMap, layer);
        -450 CopySBitMap(layer: Ptr<Layer> = A0) -> () = |os, layer| exchange(os, CopySBitMap, layer);
        -654 AttemptLockLayerRom(layer: Ptr<Layer> = A5) -> bool
            = |os, layer: Ptr<Layer>| semaphores::attempt(os, layer.lock(), false);
    }
}

fn exchange(os: &mut Context, lvo: i16, layer: Ptr<Layer>) -> Result<Flow<()>> {
    let guard = Guard::new(&GRAPHICS, lvo, vec![layer.lock()]).with_idle_blitter();
    guard.run(os, |os, _| exchange_with_super(os, layer, lvo == SyncSBitMap))
}
