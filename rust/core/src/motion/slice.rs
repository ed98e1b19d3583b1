//! What comes before and after the behaviours in a slice: the schedule's clock, offsets and blends.

use glam::Vec2;

use super::Program;
use super::behaviour::{Movement, Offset};
use super::mix::Slice;
use super::schedule::{Header, time_left};
use super::tile::{LeafSet, Tile, specialised};
use crate::math::plane::at_most;
use crate::math::sum::Sum;
use crate::math::words::Words;

impl Program {
    /// Finds each lane's base and what it runs. Returns what any lane runs.
    #[inline(always)]
    pub(super) fn open<const N: usize>(
        &self,
        tile: &mut Tile<N>,
        rows: &mut [[u32; N]],
        dt: f32,
    ) -> u64 {
        if let Some(root) = &self.schedule {
            let opening = LeafSet::new(root.opening);
            return tile.each_lane(
                rows,
                || Header::COUNT,
                #[inline(always)]
                move |tile, rows, lane| {
                    let header = Header::read(rows, lane);
                    let running = header
                        .changed
                        .toggled(opening)
                        .only_if(tile.is_live.get(lane).is_set());
                    tile.position
                        .set(lane, tile.position.get(lane) - header.offset);
                    tile.time_left.set(lane, f32::INFINITY);
                    tile.landing.set(lane, Vec2::NAN);
                    tile.offset.set(lane, Offset::default());
                    tile.begin(lane, running, dt);
                    running
                },
            );
        }
        let all = LeafSet::new(self.weighted);
        specialised!(HAS_OFFSET = self.keeps_offset() => {
            let words = || if HAS_OFFSET { Vec2::COUNT } else { 0 };
            tile.each_lane(rows, words, #[inline(always)] move |tile, rows, lane| {
                if HAS_OFFSET {
                    tile.position.set(lane, tile.position.get(lane) - Vec2::read(rows, lane));
                    tile.offset.set(lane, Offset::default());
                }
                tile.begin(lane, all.only_if(tile.is_live.get(lane).is_set()), dt);
            })
        });
        self.weighted
    }

    /// Sets each lane's `time_left`, for a program that has a schedule.
    #[inline(always)]
    pub(super) fn find_time_left<const N: usize>(
        &self,
        tile: &mut Tile<N>,
        rows: &mut [[u32; N]],
        active: u64,
        slice: Slice,
    ) {
        let (header, starts) = rows.split_at_mut(Header::COUNT);
        if let Some(header) = header.first_chunk::<{ Header::COUNT }>() {
            for timer in self
                .timers
                .iter()
                .filter(|timer| timer.leaves & active != 0)
            {
                let (leaves, duration) = (LeafSet::new(timer.leaves), timer.duration);
                let start = &mut starts[timer.word - Header::COUNT..];
                tile.each_lane(
                    start,
                    || Sum::COUNT,
                    #[inline(always)]
                    move |tile, start, lane| {
                        let left = time_left(
                            Header::read(header, lane).clock,
                            Sum::read(start, lane),
                            duration,
                        );
                        let least = at_most(left, tile.time_left.get(lane));
                        tile.time_left.set_if(tile.runs(lane, leaves), lane, least);
                    },
                );
            }
        }
        self.foresee(tile, rows, active, slice);
    }

    /// Moves the clock on, and adds the change in each lane's offset to its displacement.
    #[inline(always)]
    pub(super) fn close<const N: usize>(
        &self,
        tile: &mut Tile<N>,
        rows: &mut [[u32; N]],
        slice: Slice,
    ) {
        if self.schedule.is_some() {
            let (seconds, dt) = (Sum::new(slice.seconds), slice.dt);
            let any_blends = tile.each_lane(
                rows,
                || Header::COUNT,
                #[inline(always)]
                move |tile, rows, lane| {
                    let mut header = Header::read(rows, lane);
                    header.clock += seconds;
                    header.write_if(tile.is_live.get(lane), rows, lane);
                    header.blend.is_under_way()
                },
            );
            if any_blends != 0 {
                tile.each_lane(
                    rows,
                    || Header::COUNT,
                    #[inline(always)]
                    move |tile, rows, lane| {
                        let mut header = Header::read(rows, lane);
                        let blends = tile.mask(lane, header.blend.is_under_way());
                        let (blended, offset) = (header.blend.advance(dt), tile.offset.get(lane));
                        let offset = Offset {
                            position: offset.position + blended.position,
                            velocity: offset.velocity + blended.velocity,
                        };
                        tile.offset.set_if(blends, lane, offset);
                        header.write_if(blends, rows, lane);
                    },
                );
            }
        }
        if self.keeps_offset() {
            tile.each_lane(
                rows,
                || Vec2::COUNT,
                #[inline(always)]
                |tile, rows, lane| {
                    let (movement, offset) =
                        (tile.movement.get(lane), tile.offset.get(lane).position);
                    let displacement = movement.displacement + (offset - Vec2::read(rows, lane));
                    tile.movement.set(
                        lane,
                        Movement {
                            displacement,
                            ..movement
                        },
                    );
                    offset.write_if(tile.is_live.get(lane), rows, lane);
                },
            );
        }
    }
}
