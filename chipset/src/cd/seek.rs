//! How long the head takes to move.

/// Sectors moved, and milliseconds until the wanted one begins.
///
/// From 500 on these are a PAL CD32's times as the Copperline project measured them, less the 7 ms of the sector that
/// it then read; its 301 to 433 ms for 1,000 sectors is taken at the middle. The shortest move is not measured: it is
/// one turn of the disc at double speed, near the hub.
const TIMES: [(u64, u64); 6] = [(1, 65), (500, 246), (1_000, 360), (10_000, 572), (100_000, 1_016), (200_000, 1_358)];

/// How long the disc takes to settle at single speed, once the head has arrived.
///
/// The same console played a second of sound after a read at double speed, at distances of 10,000, 100,000 and 200,000
/// sectors. That took 671, 681 and 500 ms more than the second and the move, and this is their mean.
pub(super) const SLOW_DOWN_MILLISECONDS: u64 = 617;

pub(super) fn milliseconds(sectors: u32) -> u64 {
    let sectors = u64::from(sectors);
    let segment = TIMES[1..TIMES.len() - 1].partition_point(|&(distance, _)| distance < sectors);
    let ((near, quick), (far, slow)) = (TIMES[segment], TIMES[segment + 1]);
    sectors.checked_sub(near).map_or(0, |beyond| quick + beyond * (slow - quick) / (far - near))
}
