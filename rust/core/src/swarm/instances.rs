//! The members as a 2D MultiMesh's buffer.

use glam::Vec2;
use wide::f32x4;

use super::Swarm;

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
        InstanceLayout {
            colors: self.members.colors.values.is_some(),
            frames: sheet.frames > 1,
        }
    }

    /// Fills the start of `buffer` with an instance for each member, in [`Self::layout`].
    pub fn write_instances(
        &self,
        sheet: SpriteSheet,
        placement: InstancePlacement,
        buffer: &mut [f32],
    ) {
        let InstancePlacement { lag, turn, snaps } = placement;
        let members = &self.members;
        let layout = self.layout(sheet);
        let rows = &mut buffer.as_chunks_mut::<4>().0[..members.len() * layout.stride() / 4];
        let positions = members.positions.iter().copied();
        let facings = members.facings.values.as_deref();
        let plain = members.scales.values.is_none() && members.displacements.values.is_none();
        if plain && !snaps && layout == InstanceLayout::default() {
            let instances = rows.as_chunks_mut::<2>().0.iter_mut().zip(positions);
            match facings {
                Some(facings) if turn != Vec2::X => {
                    instances
                        .zip(facings)
                        .for_each(|((out, position), heading)| {
                            *out = transform(position, turn.rotate(*heading));
                        });
                }
                Some(facings) => instances
                    .zip(facings)
                    .for_each(|((out, position), heading)| *out = transform(position, *heading)),
                None => instances.for_each(|(out, position)| *out = transform(position, turn)),
            }
            return;
        }
        let instances = rows.chunks_exact_mut(layout.stride() / 4).zip(positions);
        for (index, (out, position)) in instances.enumerate() {
            let mut position = position - members.displacements.get(index) * lag;
            if snaps {
                position = (position + 0.5).floor();
            }
            let x_axis = turn.rotate(members.facings.get(index)) * members.scales.get(index);
            out[..2].copy_from_slice(&transform(position, x_axis));
            if layout.colors {
                out[2] = members.colors.get(index);
            }
            if layout.frames {
                let played = (self.clock - members.births[index]) as f32 * sheet.frame_rate;
                let frame = (played as u32).wrapping_add(members.frames.get(index).into());
                let phase = ((frame % sheet.frames) as f32 + 0.5) / sheet.frames as f32;
                out[out.len() - 1] = [0.0, 0.0, phase, 0.0];
            }
        }
    }
}

#[inline(always)]
fn transform(origin: Vec2, x_axis: Vec2) -> [[f32; 4]; 2] {
    let axis = f32x4::from_array([x_axis.x, x_axis.y, 0.0, 0.0]);
    let turned = f32x4::from_array([x_axis.y, x_axis.x, 0.0, 0.0]);
    let mirror = f32x4::from_array([0.0, -0.0, 0.0, 0.0]);
    [
        (axis ^ mirror | f32x4::from_array([0.0, 0.0, 0.0, origin.x])).to_array(),
        (turned | f32x4::from_array([0.0, 0.0, 0.0, origin.y])).to_array(),
    ]
}
