//! Boxes of launches, and the order in which they are divided.
//!
//! This is simultaneous optimistic optimization (Munos, "Optimistic Optimization of a Deterministic
//! Function without the Knowledge of its Smoothness", 2011). Each round divides the best box of
//! each size, so it closes in on near misses and keeps looking elsewhere. It needs no gradient,
//! which a bounce doesn't have.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;

/// A launch as its heading and elevation in radians, and its share of the greatest speed.
pub type Launch = Vec3;

/// How much more a radian of aim changes a shot than the whole range of speeds does.
const WEIGHTS: Vec3 = Vec3::new(4.0, 3.0, 1.0);

/// A box is not divided more often than this. It is then about a hundredth of a degree wide.
const DEEPEST: usize = 14;

/// The first boxes along each axis: for shots at one elevation, and at any.
const LEVEL_GRID: [usize; 3] = [72, 1, 3];
const FREE_GRID: [usize; 3] = [24, 6, 3];

/// All the launches within half of `size` of `centre`.
#[derive(Clone, Copy)]
pub struct Cell {
    pub centre: Launch,
    size: Vec3,
    depth: usize,
}

#[derive(Default)]
pub struct Cells {
    /// Those whose centres are yet to be tried.
    pub untried: Vec<Cell>,
    tried: Vec<Cell>,
    /// For each depth, the misses of the undivided ones, with their indices in `tried`.
    by_depth: [BinaryHeap<Reverse<(u32, usize)>>; DEEPEST],
}

impl Cells {
    /// Adds the launches at one `elevation`, or at all. A heading of zero is among the first tried.
    pub fn cover(&mut self, elevation: Option<f32>) {
        let (counts, span) = match elevation {
            Some(_) => (LEVEL_GRID, 0.0),
            None => (FREE_GRID, 2.0 * FRAC_PI_2),
        };
        let size = Vec3::new(TAU, span, 1.0) / Vec3::from(counts.map(|count| count as f32));
        let first = Vec3::new(
            0.0,
            elevation.unwrap_or(0.5 * size.y - FRAC_PI_2),
            0.5 * size.z,
        );
        for index in 0..counts.iter().product() {
            let [x, y, z] = counts;
            let place = [index % x, index / x % y, index / (x * y) % z];
            self.untried.push(Cell {
                centre: first + size * Vec3::from(place.map(|place| place as f32)),
                size,
                depth: 0,
            });
        }
    }

    /// Takes in how far the launch at a cell's centre missed.
    pub fn note(&mut self, cell: Cell, miss: f32) {
        if let Some(heap) = self.by_depth.get_mut(cell.depth) {
            heap.push(Reverse((miss.to_bits(), self.tried.len())));
            self.tried.push(cell);
        }
    }

    /// Divides in three the best cell of each depth that is `wanted`, unless a larger one is better.
    pub fn divide(&mut self, wanted: impl Fn(Launch) -> bool) {
        let mut divided: Vec<(Cell, u32)> = Vec::new();
        for heap in &mut self.by_depth {
            while let Some(&Reverse((miss, index))) = heap.peek()
                && divided.last().is_none_or(|larger| miss <= larger.1)
            {
                heap.pop();
                if wanted(self.tried[index].centre) {
                    divided.push((self.tried[index], miss));
                    break;
                }
            }
        }
        for (mut cell, miss) in divided {
            let axis = (cell.size * WEIGHTS).max_position();
            cell.size[axis] /= 3.0;
            cell.depth += 1;
            self.note(cell, f32::from_bits(miss));
            let shift = Vec3::AXES[axis] * cell.size;
            let sides = [cell.centre - shift, cell.centre + shift];
            (self.untried).extend(sides.map(|centre| Cell { centre, ..cell }));
        }
    }
}
