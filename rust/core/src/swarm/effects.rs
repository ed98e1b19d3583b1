//! How a member changes with age, and how it appears and goes.

use std::ops::{Add, Mul, Sub};

use glam::{Vec2, Vec4};

use super::SwarmSettings;
use super::group::Group;
use crate::math::plane::{at_least, at_most};

/// Stretches in a [`Ramp`].
const STRETCHES: usize = 256;

/// A value for each moment of a life.
#[derive(Clone, Debug)]
pub struct Ramp<T>(Box<[T; STRETCHES + 1]>);

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Ramp<T> {
    /// From the value at each share of a life, from 0 to 1.
    pub fn new(mut value_at: impl FnMut(f32) -> T) -> Self {
        let values = std::array::from_fn(|index| value_at(index as f32 / STRETCHES as f32));
        Self(Box::new(values))
    }

    /// The value at a share of a life. Past its end, the last.
    #[inline(always)]
    pub fn at(&self, share: f32) -> T {
        let place = at_most(at_least(share, 0.0), 1.0) * STRETCHES as f32;
        // Adding 2²³ leaves the nearest whole number in the low bits, which is faster than a cast.
        let rounded = at_most(at_least(place - 0.5, 0.0), STRETCHES as f32 - 1.0) + 8_388_608.0;
        let index = rounded.to_bits() as usize % STRETCHES;
        let (from, to) = (self.0[index], self.0[index + 1]);
        from + (to - from) * (place - (rounded - 8_388_608.0))
    }
}

/// A [`Ramp`] of sizes, none of which is negative.
#[derive(Clone, Debug)]
pub struct ScaleRamp {
    pub(super) ramp: Ramp<f32>,
    pub(super) largest: f32,
}

impl From<Ramp<f32>> for ScaleRamp {
    fn from(ramp: Ramp<f32>) -> Self {
        let largest = ramp.0.iter().copied().fold(0.0, f32::max);
        Self { ramp, largest }
    }
}

/// A change of size and opacity that a picture goes through as it appears or goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    /// How long it takes. At 0 there is none.
    pub seconds: f32,
    /// What the picture's size is multiplied by at the faint end.
    pub scale: f32,
}

impl Default for Transition {
    fn default() -> Self {
        Self {
            seconds: 0.0,
            scale: 2.0,
        }
    }
}

/// What a member's look goes through. The default does nothing.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// Multiplies its colour.
    pub color_over_life: Option<Ramp<Vec4>>,
    /// Multiplies the size of its picture and its hitbox.
    pub scale_over_life: Option<ScaleRamp>,
    /// Radians a second that its picture turns by.
    pub spin: f32,
    /// How its picture appears.
    pub spawn: Transition,
    /// How its picture goes, once it has been removed. This runs in real time.
    pub cancel: Transition,
}

impl Effects {
    /// The share of a life that passes in a second. With no lifetime, ramps take one second.
    #[inline]
    pub(super) fn life_rate(settings: &SwarmSettings) -> f32 {
        match settings.lifetime {
            0.0 => 1.0,
            lifetime => (1.0 / lifetime.max(1e-9)) as f32,
        }
    }

    /// What the size of a member's hitbox is multiplied by at this age.
    #[inline]
    pub(super) fn scale_at(&self, age: f64, settings: &SwarmSettings) -> f32 {
        let ramp = self.scale_over_life.as_ref();
        ramp.map_or(1.0, |scales| {
            scales.ramp.at(age as f32 * Self::life_rate(settings))
        })
    }
}

/// The pictures of removed members, while their cancel effect lasts. The oldest are first.
#[derive(Debug, Default)]
pub(super) struct Afterimages {
    /// Real seconds.
    pub clock: f64,
    pub removed_at: Vec<f64>,
    pub positions: Vec<Vec2>,
    pub facings: Vec<Vec2>,
    pub colors: Vec<[f32; 4]>,
    pub scales: Vec<f32>,
    pub frames: Vec<u16>,
    pub ages: Vec<f32>,
}

impl Afterimages {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn add(&mut self, group: &Group, row: usize, age: f32) {
        self.removed_at.push(self.clock);
        self.positions.push(group.positions[row]);
        self.facings.push(group.facings.get(row));
        self.colors.push(group.colors.get(row));
        self.scales.push(group.scales.get(row));
        self.frames.push(group.frames.get(row));
        self.ages.push(age);
    }

    /// Lets `delta` seconds pass, and drops those that have lasted for `seconds`.
    pub fn advance(&mut self, delta: f64, seconds: f32) {
        self.clock += delta;
        let removed_by = self.clock - f64::from(seconds);
        let over = ..self.removed_at.partition_point(|&time| time <= removed_by);
        if over.end > 0 {
            self.removed_at.drain(over);
            self.positions.drain(over);
            self.facings.drain(over);
            self.colors.drain(over);
            self.scales.drain(over);
            self.frames.drain(over);
            self.ages.drain(over);
        }
    }
}
