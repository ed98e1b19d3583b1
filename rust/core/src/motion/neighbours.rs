//! Finding each flock member's neighbours.
//!
//! Members are sorted into a wrapping grid of cells one neighbour radius wide, so the candidates
//! for a member are three short runs of the sorted arrays, read eight at a time. A crowded run is
//! sampled, which keeps the cost linear however the members bunch.

use glam::{IVec2, Vec2};
use wide::f32x8;

use super::Flock;
use crate::random::unit_vector;

const LANES: usize = 8;
/// The most candidates read from one run of cells.
const RUN_LIMIT: usize = 3 * LANES;

/// Scratch space for flocking. Reuse it, and it allocates nothing once it has grown.
#[derive(Default)]
pub struct Neighbours {
    /// Each member's cell.
    cells: Vec<u32>,
    /// Where each cell starts in the sorted arrays.
    starts: Vec<u32>,
    /// The member at each sorted place.
    order: Vec<u32>,
    /// Position x and y, then velocity x and y, sorted and padded by a lane's width.
    columns: [Vec<f32>; 4],
}

#[derive(Default)]
struct Sums {
    count: f32x8,
    stacked: f32x8,
    crowding: [f32x8; 2],
    offset: [f32x8; 2],
    velocity: [f32x8; 2],
}

fn total([x, y]: [f32x8; 2]) -> Vec2 {
    Vec2::new(x.reduce_add(), y.reduce_add())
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
        let side = (positions.len() / 2).isqrt().next_power_of_two().max(4);
        let width = flock.neighbor_radius.max(flock.separation_radius).max(1e-3);
        self.sort(positions, velocities, side, width);
        for (place, &index) in self.order.iter().enumerate() {
            let cell = self.cells[index as usize] as usize;
            let (column, row) = (cell & (side - 1), cell >> side.trailing_zeros());
            let mut sums = Sums::default();
            for row in [row + side - 1, row, row + 1] {
                let starts = &self.starts[(row & (side - 1)) * side..][..=side];
                let run = |from: usize, to: usize| starts[from] as usize..starts[to] as usize;
                self.gather(
                    flock,
                    place,
                    run(column.max(1) - 1, (column + 2).min(side)),
                    &mut sums,
                );
                if column == 0 {
                    self.gather(flock, place, run(side - 1, side), &mut sums);
                } else if column == side - 1 {
                    self.gather(flock, place, run(0, 1), &mut sums);
                }
            }
            let mut crowding = total(sums.crowding);
            if sums.stacked.any() {
                crowding += unit_vector(index);
            }
            let own = Vec2::new(self.columns[2][place], self.columns[3][place]);
            let count = sums.count.reduce_add();
            let (centre, velocity) = if count > 0.0 {
                (total(sums.offset) / count, total(sums.velocity) + own)
            } else {
                (Vec2::ZERO, own)
            };
            nudge(index as usize, flock.nudge(own, crowding, centre, velocity));
        }
    }

    fn sort(&mut self, positions: &[Vec2], velocities: &[Vec2], side: usize, width: f32) {
        let wrap = IVec2::splat(side as i32 - 1);
        self.cells.clear();
        self.cells.extend(positions.iter().map(|&position| {
            let scaled = position / width;
            // `floor` is a library call without SSE4.
            let cell = scaled
                .as_ivec2()
                .wrapping_sub(IVec2::from(scaled.cmplt(Vec2::ZERO)))
                & wrap;
            (cell.y * side as i32 + cell.x) as u32
        }));
        self.starts.clear();
        self.starts.resize(side * side + 1, 0);
        for &cell in &self.cells {
            self.starts[cell as usize] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.order.resize(positions.len(), 0);
        for column in &mut self.columns {
            column.resize(positions.len() + LANES, 0.0);
        }
        let [x, y, vx, vy] = &mut self.columns;
        for (index, &cell) in self.cells.iter().enumerate().rev() {
            self.starts[cell as usize] -= 1;
            let place = self.starts[cell as usize] as usize;
            self.order[place] = index as u32;
            (x[place], y[place]) = positions[index].into();
            (vx[place], vy[place]) = velocities[index].into();
        }
    }

    #[inline(always)]
    fn gather(
        &self,
        flock: &Flock,
        place: usize,
        mut run: std::ops::Range<usize>,
        sums: &mut Sums,
    ) {
        if run.len() > RUN_LIMIT {
            // A window round the member itself, or else one that differs from member to member.
            let last = run.end - RUN_LIMIT;
            run.start = if run.contains(&place) {
                place.saturating_sub(RUN_LIMIT / 2).clamp(run.start, last)
            } else {
                run.start + place % (last - run.start + 1)
            };
            run.end = run.start + RUN_LIMIT;
        }
        let [x, y, vx, vy] = &self.columns;
        let lanes = f32x8::from([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let range = f32x8::splat(flock.neighbor_radius * flock.neighbor_radius);
        let falloff = f32x8::splat(flock.separation_radius.max(1e-3).recip());
        let mut start = run.start;
        while start < run.end {
            let load = |column: &[f32]| f32x8::from(&column[start..start + LANES]);
            let (dx, dy) = (load(x) - x[place], load(y) - y[place]);
            let squared = dx * dx + dy * dy;
            let other = lanes.simd_lt(f32x8::splat((run.end - start) as i32 as f32))
                & lanes.simd_ne(f32x8::splat((place as i32 - start as i32) as f32));
            let near = other & squared.simd_lt(range);
            let apart = squared.simd_gt(f32x8::splat(1e-8));
            let push = (squared.recip_sqrt() - falloff).fast_max(f32x8::ZERO) & other & apart;
            sums.stacked |= other & !apart;
            sums.count += f32x8::ONE & near;
            sums.crowding[0] -= dx * push;
            sums.crowding[1] -= dy * push;
            sums.offset[0] += dx & near;
            sums.offset[1] += dy & near;
            sums.velocity[0] += load(vx) & near;
            sums.velocity[1] += load(vy) & near;
            start += LANES;
        }
    }
}
