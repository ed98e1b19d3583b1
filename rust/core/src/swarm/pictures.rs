//! Working out each member's transform, colour and frame.

use std::ops::Range;

use glam::{Vec2, Vec4};
use wide::f32x4;

use super::{Effects, InstanceLayout, InstancePlacement, ScaleRamp, SpriteSheet};
use crate::math::lanes::{LANES, Vec2x4, load};
use crate::math::widest::widest;

/// Pictures that go through every stage together, while they are in the nearest cache.
const BATCH: usize = 128;
/// Of a picture as its spawn effect starts. A bullet that can hit is never out of sight.
const FAINTEST_SPAWN: f32 = 0.25;

/// Some pictures to draw. An array of values that are all the usual one is empty.
#[derive(Clone, Copy)]
pub(super) struct Pictures<'a> {
    pub positions: &'a [Vec2],
    pub displacements: &'a [Vec2],
    pub facings: &'a [Vec2],
    pub colors: &'a [[f32; 4]],
    pub scales: &'a [f32],
    pub frames: &'a [u16],
    /// Members have these.
    pub births: &'a [f64],
    /// Afterimages have these two.
    pub ages: &'a [f32],
    pub removed_at: &'a [f64],
}

impl<'a> Pictures<'a> {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        fn cut<'a, T>(values: &'a [T], range: &Range<usize>) -> &'a [T] {
            values.get(range.clone()).unwrap_or_default()
        }
        Self {
            positions: cut(self.positions, &range),
            displacements: cut(self.displacements, &range),
            facings: cut(self.facings, &range),
            colors: cut(self.colors, &range),
            scales: cut(self.scales, &range),
            frames: cut(self.frames, &range),
            births: cut(self.births, &range),
            ages: cut(self.ages, &range),
            removed_at: cut(self.removed_at, &range),
        }
    }

    #[inline]
    pub fn chunks(self, size: usize) -> impl Iterator<Item = Pictures<'a>> {
        let firsts = (0..self.len()).step_by(size);
        firsts.map(move |first| self.slice(first..self.len().min(first + size)))
    }
}

/// What holds for all the pictures of one frame.
pub(super) struct InstanceWriter<'a> {
    pub effects: &'a Effects,
    pub sheet: SpriteSheet,
    pub placement: InstancePlacement,
    pub layout: InstanceLayout,
    pub life_rate: f32,
    pub clock: f64,
    pub real_clock: f64,
}

impl InstanceWriter<'_> {
    pub fn write(&self, pictures: Pictures, out: &mut [[f32; 4]]) {
        let InstancePlacement { turn, snaps, .. } = self.placement;
        let is_plain = self.layout == InstanceLayout::default()
            && !snaps
            && pictures.scales.is_empty()
            && pictures.displacements.is_empty()
            && self.effects.scale_over_life.is_none()
            && self.effects.spin == 0.0;
        if !is_plain {
            let outs = out.chunks_mut(BATCH * self.layout.stride() / 4);
            let mut looks = Looks::default();
            for (batch, out) in pictures.chunks(BATCH).zip(outs) {
                write_batch(self, &batch, &mut looks, out);
            }
            return;
        }
        write_plain(pictures.positions, pictures.facings, turn, out);
    }

    #[inline(always)]
    fn write_batch(&self, pictures: Pictures, looks: &mut Looks, out: &mut [[f32; 4]]) {
        let (effects, count) = (self.effects, pictures.len());
        let changes_color = effects.color_over_life.is_some()
            || effects.spawn.seconds > 0.0
            || !pictures.removed_at.is_empty();
        let changes_scale = changes_color || effects.scale_over_life.is_some();
        if changes_scale || effects.spin != 0.0 || self.layout.frames {
            looks.ages[..pictures.ages.len()].copy_from_slice(pictures.ages);
            for (age, birth) in looks.ages.iter_mut().zip(pictures.births) {
                *age = (self.clock - birth) as f32;
            }
        }
        if changes_scale {
            self.apply_effects(pictures, looks);
        }
        let scales = if changes_scale {
            &looks.scales[..count]
        } else {
            pictures.scales
        };
        let origins = self.origins(pictures, &mut looks.origins[..count]);
        let axes = self.axes(pictures, scales, &looks.ages, &mut looks.axes[..count]);
        if self.layout.frames {
            self.choose_frames(pictures, &looks.ages, &mut looks.phases);
        }
        let colors = match pictures.colors {
            _ if changes_color => &looks.colors,
            [] => &[[1.0; 4]; BATCH][..],
            colors => colors,
        };

        let transforms = origins.iter().zip(axes);
        let values = transforms.map(|(origin, axis)| transform(*origin, *axis));
        let values = values.zip(colors).zip(&looks.phases);
        let values = values.map(|(([x, y], color), phase)| [x, y, *color, [0.0, 0.0, *phase, 0.0]]);
        match (self.layout.colors, self.layout.frames) {
            (false, false) => fill(out, values.map(|[x, y, _, _]| [x, y])),
            (true, false) => fill(out, values.map(|[x, y, color, _]| [x, y, color])),
            (false, true) => fill(out, values.map(|[x, y, _, frame]| [x, y, frame])),
            (true, true) => fill(out, values),
        }
    }

    /// Works out `looks.colors` and `looks.scales`, from `looks.ages`.
    #[inline(never)]
    fn apply_effects(&self, pictures: Pictures, looks: &mut Looks) {
        let (effects, ages) = (self.effects, &looks.ages[..pictures.len()]);
        let (colors, scales) = (&mut looks.colors, &mut looks.scales);
        match pictures.colors {
            [] => colors.fill([1.0; 4]),
            own => colors[..own.len()].copy_from_slice(own),
        }
        match pictures.scales {
            [] => scales.fill(1.0),
            own => scales[..own.len()].copy_from_slice(own),
        }
        if let Some(ramp) = &effects.color_over_life {
            for (color, age) in colors.iter_mut().zip(ages) {
                *color = (Vec4::from(*color) * ramp.at(age * self.life_rate)).into();
            }
        }
        if let Some(ScaleRamp { ramp, .. }) = &effects.scale_over_life {
            for (scale, age) in scales.iter_mut().zip(ages) {
                *scale *= ramp.at(age * self.life_rate);
            }
        }
        let mut fade = |index: usize, faded: f32, far_scale: f32, faintest: f32| {
            scales[index] *= 1.0 + (far_scale - 1.0) * faded;
            colors[index][3] *= 1.0 + (faintest - 1.0) * faded;
        };
        let (spawn, cancel) = (effects.spawn, effects.cancel);
        for (index, age) in ages.iter().enumerate().filter(|_| spawn.seconds > 0.0) {
            if *age < spawn.seconds {
                let left = 1.0 - age / spawn.seconds;
                fade(index, left, spawn.scale, FAINTEST_SPAWN);
            }
        }
        for (index, removed_at) in pictures.removed_at.iter().enumerate() {
            let done = (self.real_clock - removed_at) as f32 / cancel.seconds;
            fade(index, done.min(1.0), cancel.scale, 0.0);
        }
    }

    #[inline(always)]
    fn origins<'a>(&self, pictures: Pictures<'a>, origins: &'a mut [Vec2]) -> &'a [Vec2] {
        let InstancePlacement { lag, snaps, .. } = self.placement;
        if pictures.displacements.is_empty() && !snaps {
            return pictures.positions;
        }
        origins.copy_from_slice(pictures.positions);
        for (origin, displacement) in origins.iter_mut().zip(pictures.displacements) {
            *origin -= *displacement * lag;
        }
        if snaps {
            (origins.iter_mut()).for_each(|origin| *origin = (*origin + 0.5).floor());
        }
        origins
    }

    #[inline(always)]
    fn axes<'a>(
        &self,
        pictures: Pictures<'a>,
        scales: &[f32],
        ages: &[f32],
        axes: &'a mut [Vec2],
    ) -> &'a [Vec2] {
        let (turn, spin) = (self.placement.turn, self.effects.spin);
        if turn == Vec2::X && spin == 0.0 && scales.is_empty() && !pictures.facings.is_empty() {
            return pictures.facings;
        }
        for first in (0..axes.len()).step_by(LANES) {
            let mut axis = Vec2x4::splat(turn);
            if !pictures.facings.is_empty() {
                axis = axis.rotate(Vec2x4::load(pictures.facings, first));
            }
            if spin != 0.0 {
                let (y, x) = (f32x4::from(load(ages, first)) * spin).sin_cos();
                axis = axis.rotate(Vec2x4 { x, y });
            }
            if !scales.is_empty() {
                axis = axis * load(scales, first);
            }
            axis.store(axes, first);
        }
        axes
    }

    /// Works out how far through the sheet each picture is.
    #[inline(always)]
    fn choose_frames(&self, pictures: Pictures, ages: &[f32], phases: &mut [f32; BATCH]) {
        let frames = self.sheet.frames as f32;
        // Whole numbers are exact up to here, which at 60 frames a second is a day and a half.
        let (most_played, rate) = (8e6, self.sheet.frame_rate);
        let phases = &mut phases[..pictures.len()];
        for (middle, age) in phases.iter_mut().zip(ages) {
            *middle = (age * rate).min(most_played).floor() + 0.5;
        }
        for (middle, frame) in phases.iter_mut().zip(pictures.frames) {
            *middle += f32::from(*frame);
        }
        for phase in phases {
            *phase = (*phase - (*phase / frames).floor() * frames) / frames;
        }
    }
}

widest! {
    fn write_plain(positions: &[Vec2], facings: &[Vec2], turn: Vec2, out: &mut [[f32; 4]]) {
        if facings.is_empty() {
            return fill(out, positions.iter().map(|position| transform(*position, turn)));
        }
        let both = positions.iter().zip(facings);
        if turn == Vec2::X {
            fill(out, both.map(|(position, facing)| transform(*position, *facing)));
        } else {
            fill(out, both.map(|(position, facing)| transform(*position, turn.rotate(*facing))));
        }
    }
}

widest! {
    fn write_batch(writer: &InstanceWriter, pictures: &Pictures, looks: &mut Looks, out: &mut [[f32; 4]]) {
        writer.write_batch(*pictures, looks, out);
    }
}

/// Room for what is worked out about a batch of pictures.
struct Looks {
    ages: [f32; BATCH],
    scales: [f32; BATCH],
    colors: [[f32; 4]; BATCH],
    origins: [Vec2; BATCH],
    axes: [Vec2; BATCH],
    phases: [f32; BATCH],
}

impl Default for Looks {
    fn default() -> Self {
        Self {
            ages: [0.0; _],
            scales: [0.0; _],
            colors: [[0.0; 4]; _],
            origins: [Vec2::ZERO; _],
            axes: [Vec2::ZERO; _],
            phases: [0.0; _],
        }
    }
}

#[inline(always)]
fn fill<const ROWS: usize>(out: &mut [[f32; 4]], values: impl Iterator<Item = [[f32; 4]; ROWS]>) {
    for (out, value) in out.as_chunks_mut::<ROWS>().0.iter_mut().zip(values) {
        *out = value;
    }
}

#[inline(always)]
pub(super) fn transform(origin: Vec2, x_axis: Vec2) -> [[f32; 4]; 2] {
    let axis = f32x4::from_array([x_axis.x, x_axis.y, 0.0, 0.0]);
    let turned = f32x4::from_array([x_axis.y, x_axis.x, 0.0, 0.0]);
    let mirror = f32x4::from_array([0.0, -0.0, 0.0, 0.0]);
    [
        (axis ^ mirror | f32x4::from_array([0.0, 0.0, 0.0, origin.x])).to_array(),
        (turned | f32x4::from_array([0.0, 0.0, 0.0, origin.y])).to_array(),
    ]
}
