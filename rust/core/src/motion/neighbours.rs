//! Finding each flock member's neighbours.
//!
//! Members are sorted into a wrapping grid whose rows are one neighbour radius tall. Four that
//! stand next to each other are taken at once, and their candidates are three short runs of the
//! sorted array. A crowded run is sampled, which keeps the cost linear however the members bunch.

use std::ops::Range;

use glam::Vec2;
use wide::{f32x4, i32x4};

use super::Flock;
use crate::math::lanes::{LANES, Vec2x4, load, ones};
use crate::math::random::unit_vector;

/// Narrow columns keep the runs close to the two radii that they have to span.
const COLUMNS_A_RADIUS: usize = 4;
/// Members further apart than this many columns are not taken together.
const WIDEST_GROUP: usize = 2 * COLUMNS_A_RADIUS - 1;
/// The most candidates read from one run of cells.
const RUN_LIMIT: usize = 24;

/// Scratch space for flocking. Reuse it, and it allocates nothing once it has grown.
#[derive(Default)]
pub struct Neighbours {
    /// Each member's cell.
    cells: Vec<u32>,
    /// Where each cell starts in the sorted arrays.
    starts: Vec<u32>,
    /// The member at each sorted place, and its cell.
    order: Vec<(u32, u32)>,
    /// Position and velocity, sorted.
    sorted: Vec<[f32; 4]>,
}

/// Over all candidates, for each of four members. A member counts as its own neighbour.
struct Sums {
    /// Negative, as each true mask adds -1.
    near: i32x4,
    stacked: i32x4,
    crowding: Vec2x4,
    offset: Vec2x4,
    velocity: Vec2x4,
}

impl Neighbours {
    /// Calls `nudge(index, nudge)` once for each member, in no fixed order.
    pub fn nudges(
        &mut self,
        flock: &Flock,
        positions: &[Vec2],
        velocities: &[Vec2],
        mut nudge: impl FnMut(usize, Vec2),
    ) {
        let rows = (positions.len() / 4).isqrt().next_power_of_two().max(4);
        let columns = rows * COLUMNS_A_RADIUS;
        let height = flock.neighbor_radius.max(flock.separation_radius).max(1e-3);
        self.sort(positions, velocities, rows, height);

        let mut place = 0;
        while let Some(&(_, cell)) = self.order.get(place) {
            let (first, row) = (
                cell as usize & (columns - 1),
                cell as usize >> columns.trailing_zeros(),
            );
            let furthest = cell + WIDEST_GROUP.min(columns - 1 - first) as u32;
            let group = &self.order[place..(place + LANES).min(self.order.len())];
            let group = &group[..group.iter().filter(|member| member.1 <= furthest).count()];
            let last = group[group.len() - 1].1 as usize & (columns - 1);

            let [x, y, vx, vy] = f32x4::transpose(load(&self.sorted, place).map(f32x4::from));
            let (position, own) = (Vec2x4 { x, y }, Vec2x4 { x: vx, y: vy });
            let zero = Vec2x4::splat(Vec2::ZERO);
            let mut sums = Sums {
                near: i32x4::ZERO,
                stacked: i32x4::ZERO,
                crowding: zero,
                offset: zero,
                velocity: zero,
            };
            let from = first.wrapping_sub(COLUMNS_A_RADIUS) & (columns - 1);
            let to = from + last - first + 2 * COLUMNS_A_RADIUS + 1;
            for row in [row + rows - 1, row, row + 1] {
                let starts = &self.starts[(row & (rows - 1)) * columns..][..=columns];
                let run = |from: usize, to: usize| {
                    self.sample(starts[from] as usize..starts[to] as usize, place)
                };
                sums.add(flock, position, run(from, to.min(columns)));
                if to > columns {
                    sums.add(flock, position, run(0, to - columns));
                }
            }

            let stacked = sums.stacked.simd_lt(i32x4::splat(-1)).to_bitmask();
            if stacked != 0 {
                let mut apart = [Vec2::ZERO; LANES];
                for lane in ones(stacked.into()).filter(|&lane| lane < group.len()) {
                    apart[lane] = unit_vector(group[lane].0);
                }
                sums.crowding = sums.crowding + Vec2x4::new(apart);
            }
            let others = (-sums.near.round_float() - 1.0).fast_max(f32x4::ONE);
            let centre = sums.offset * (f32x4::ONE / others);
            let nudges = flock.nudge(own, sums.crowding, centre, sums.velocity);
            for (&(index, _), lane) in group.iter().zip(nudges.to_array()) {
                nudge(index as usize, lane);
            }
            place += group.len();
        }
    }

    fn sort(&mut self, positions: &[Vec2], velocities: &[Vec2], rows: usize, height: f32) {
        let (count, columns) = (positions.len(), rows * COLUMNS_A_RADIUS);
        self.cells.clear();
        for first in (0..count).step_by(LANES) {
            let scaled = Vec2x4::load(positions, first) * height.recip();
            let wrap = |along: f32x4, cells: usize| {
                (along - 0.5).fast_round_int() & i32x4::splat(cells as i32 - 1)
            };
            let cells = wrap(scaled.y, rows) << columns.trailing_zeros()
                | wrap(scaled.x * COLUMNS_A_RADIUS as f32, columns);
            self.cells.extend(cells.cast_unsigned().to_array());
        }
        self.cells.truncate(count);
        self.starts.clear();
        self.starts.resize(rows * columns + 1, 0);
        for &cell in &self.cells {
            self.starts[cell as usize] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.order.resize(count, (0, 0));
        self.sorted.resize(count, [0.0; 4]);
        for (index, &cell) in self.cells.iter().enumerate().rev() {
            self.starts[cell as usize] -= 1;
            let place = self.starts[cell as usize] as usize;
            self.order[place] = (index as u32, cell);
            self.sorted[place] = bytemuck::cast([positions[index], velocities[index]]);
        }
    }

    /// The candidates in `run` for the group that starts at `place`.
    #[inline(always)]
    fn sample(&self, run: Range<usize>, place: usize) -> &[[f32; 4]] {
        if run.len() <= RUN_LIMIT {
            return &self.sorted[run];
        }
        // A window round the group itself, or else one that differs from group to group.
        let last = run.end - RUN_LIMIT;
        let start = if run.contains(&place) {
            place
                .saturating_sub((RUN_LIMIT - LANES) / 2)
                .clamp(run.start, last)
        } else {
            run.start + (place / LANES) % (last - run.start + 1)
        };
        &self.sorted[start..start + RUN_LIMIT]
    }
}

impl Sums {
    #[inline(always)]
    fn add(&mut self, flock: &Flock, position: Vec2x4, candidates: &[[f32; 4]]) {
        let range = f32x4::splat((flock.neighbor_radius * flock.neighbor_radius).max(1e-8));
        let falloff = f32x4::splat(flock.separation_radius.max(1e-3).recip());
        for &[x, y, vx, vy] in candidates {
            let offset = Vec2x4::splat(Vec2::new(x, y)) - position;
            let squared = offset.length_squared();
            let (near, stacked) = (squared.simd_lt(range), squared.simd_lt(1e-8));
            let push = (squared.recip_sqrt() - falloff).fast_max(f32x4::ZERO) & !stacked;
            self.near += bytemuck::cast::<_, i32x4>(near);
            self.stacked += bytemuck::cast::<_, i32x4>(stacked);
            self.crowding = self.crowding - offset * push;
            self.offset = self.offset + offset.masked(near);
            self.velocity = self.velocity + Vec2x4::splat(Vec2::new(vx, vy)).masked(near);
        }
    }
}
