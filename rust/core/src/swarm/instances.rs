//! The members as a 2D MultiMesh's buffer.

use std::ops::Range;

use glam::Vec2;

use super::pictures::{InstanceWriter, Pictures, transform};
use super::{Effects, Swarm, Workers};

/// Instances that one thread writes at a time.
const PART: usize = 2048;

/// How the members' pictures are chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpriteSheet {
    /// Frames in the sprite sheet; 1 for a plain picture.
    pub frames: u32,
    /// Frames a second that each member moves on by, from its birth.
    pub frame_rate: f32,
}

/// How a member's place and heading become its instance's transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InstancePlacement {
    /// The share of the last tick's movement to take back, for physics interpolation.
    pub lag: f32,
    /// A unit vector: the turn from a member's heading to its picture's x axis.
    pub turn: Vec2,
    /// Whether to round positions to whole pixels.
    pub snaps: bool,
}

impl Default for InstancePlacement {
    fn default() -> Self {
        Self {
            lag: 0.0,
            turn: Vec2::X,
            snaps: false,
        }
    }
}

/// What each instance holds after the 8 floats of its transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InstanceLayout {
    /// Four floats of colour.
    pub colors: bool,
    /// Four floats of custom data. The third is how far through the sheet its frame is, as for
    /// a particle.
    pub frames: bool,
}

impl InstanceLayout {
    /// Floats for each instance.
    pub fn stride(self) -> usize {
        8 + 4 * usize::from(self.colors) + 4 * usize::from(self.frames)
    }
}

impl Swarm {
    /// The least that draws the members as they are now.
    pub fn layout(&self, sheet: SpriteSheet) -> InstanceLayout {
        let (effects, mut groups) = (&self.effects, self.members.groups.iter());
        InstanceLayout {
            colors: effects.color_over_life.is_some()
                || effects.spawn.seconds > 0.0
                || effects.cancel.seconds > 0.0
                || groups.any(|group| group.colors.values.is_some()),
            frames: sheet.frames > 1,
        }
    }

    /// The members, and the removed ones whose cancel effect is showing.
    pub fn instance_count(&self) -> usize {
        self.members.len() + self.afterimages.len()
    }

    /// Fills the start of `buffer` with a `range` of the [`Self::instance_count`] instances, in
    /// [`Self::layout`] and the swarm's own space. Any `workers` start on that while the caller does
    /// something else `meanwhile`.
    pub fn write_instances(
        &self,
        sheet: SpriteSheet,
        placement: InstancePlacement,
        range: Range<usize>,
        buffer: &mut [f32],
        workers: Option<&Workers>,
        meanwhile: impl FnOnce(),
    ) {
        let (after, turns) = (&self.afterimages, self.settings.face_velocity);
        let writer = InstanceWriter {
            effects: &self.effects,
            sheet,
            placement,
            layout: self.layout(sheet),
            life_rate: Effects::life_rate(&self.settings),
            clock: self.members.clock,
            real_clock: after.clock,
        };
        let afterimages = Pictures {
            positions: &after.positions,
            displacements: &[],
            facings: if turns { &after.facings } else { &[] },
            colors: &after.colors,
            scales: &after.scales,
            frames: &after.frames,
            births: &[],
            ages: &after.ages,
            removed_at: &after.removed_at,
        };
        let members = self.members.groups.iter().map(|group| Pictures {
            positions: &group.positions,
            displacements: group.displacements.as_slice(),
            facings: if turns { group.facings.as_slice() } else { &[] },
            colors: group.colors.as_slice(),
            scales: group.scales.as_slice(),
            frames: group.frames.as_slice(),
            births: &group.births,
            ages: &[],
            removed_at: &[],
        });
        let (mut rest, stride) = (buffer.as_chunks_mut::<4>().0, writer.layout.stride() / 4);
        let mut passed = 0;
        let parts = std::iter::once(afterimages)
            .chain(members)
            .flat_map(|pictures| {
                let own = |place: usize| place.saturating_sub(passed).min(pictures.len());
                let wanted = pictures.slice(own(range.start)..own(range.end));
                passed += pictures.len();
                wanted.chunks(PART)
            })
            .map_while(|part| Some((part, rest.split_off_mut(..part.len() * stride)?)));
        let write = |(part, out): (Pictures, &mut [[f32; 4]])| writer.write(part, out);
        match workers {
            Some(workers) => workers.for_each(parts, write, meanwhile),
            None => {
                meanwhile();
                parts.for_each(write);
            }
        }
    }

    /// Fills the start of `buffer` with a bare transform for each of a `range` of the members, which
    /// takes a hitbox of scale 1 that lies along x to the member's own.
    pub fn write_hitboxes(&self, lag: f32, range: Range<usize>, buffer: &mut [f32]) {
        let members = (self.members.groups.iter())
            .flat_map(|group| (0..group.len()).map(move |row| (group, row)));
        let members = members.take(range.end).skip(range.start);
        for ((group, row), out) in members.zip(buffer.as_chunks_mut::<8>().0) {
            let position = group.positions[row] - group.displacements.get(row) * lag;
            let x_axis = group.facings.get(row) * self.hitbox_scale(group, row);
            *out = bytemuck::cast(transform(position, x_axis));
        }
    }
}
