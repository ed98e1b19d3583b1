//! What a [`Perturbation`] means to Godot Physics 2D.

use glam::Vec2;

use crate::predict::Perturbation;

/// One choice of all that can't be read from the engine.
#[derive(Clone, Copy, Debug)]
pub(super) struct HiddenState {
    /// Whether contacts are resolved last to first.
    pub reversed: bool,
    /// Whether three or more are resolved in a mixed order.
    pub shuffled: bool,
    /// Whether still bodies that are awake are at the end of their wait for sleep.
    pub about_to_sleep: bool,
    /// Whether a body has only just come to where it is: into a one-way shape, or onto a floor.
    pub just_moved: bool,
    /// The slack that the broad phase adds between two padded boxes, in pixels.
    pub link_margin: f32,
    /// Whether the engine's arithmetic is followed to the last bit, where that can be done.
    pub is_exact: bool,
    /// Stands for rounding, in pixels, at the start and at each hit.
    rounding: f32,
    /// Takes its place where the engine's arithmetic is known: in units of the last bit.
    last_bits: f32,
}

impl HiddenState {
    /// With `is_exact`, two of the simulations follow the engine's arithmetic, one for each order
    /// that it may have two bodies in. The third has rounding errors of its own.
    pub fn new(perturbation: Perturbation, is_exact: bool) -> Self {
        match perturbation {
            Perturbation::None => Self {
                is_exact,
                ..Self::LIKELIEST
            },
            Perturbation::Reversed => Self {
                reversed: true,
                about_to_sleep: true,
                link_margin: 0.4,
                is_exact,
                rounding: 0.001,
                ..Self::LIKELIEST
            },
            Perturbation::Shuffled => Self {
                shuffled: true,
                just_moved: true,
                link_margin: -0.02,
                rounding: -0.001,
                last_bits: 0.2,
                ..Self::LIKELIEST
            },
        }
    }

    const LIKELIEST: Self = Self {
        reversed: false,
        shuffled: false,
        about_to_sleep: false,
        just_moved: false,
        link_margin: 0.19,
        is_exact: false,
        rounding: 0.0,
        last_bits: 0.0,
    };

    /// The rounding error in a contact's place, as a share of the size of the shape that it is on.
    /// The engine takes the normal from the two ends of a contact, so a shallow one is tilted.
    /// `is_known` says that its arithmetic for this contact is.
    pub fn blur(&self, tick: usize, is_known: bool) -> f32 {
        let sign = if (tick as u32).wrapping_mul(0x9E37_79B9) >> 31 == 0 {
            1.0
        } else {
            -1.0
        };
        sign * if is_known {
            self.last_bits * 0.5 * f32::EPSILON
        } else {
            self.rounding * 1e-4
        }
    }

    /// A shift the size of rounding errors at `position`, in a direction that varies with `seed`.
    pub fn nudge(&self, position: Vec2, seed: usize, is_known: bool) -> Vec2 {
        const DIRECTIONS: [Vec2; 3] = [
            Vec2::new(1.0, 0.7),
            Vec2::new(-0.6, 1.0),
            Vec2::new(-0.9, -0.8),
        ];
        if is_known {
            DIRECTIONS[seed % 3] * position.abs() * (self.last_bits * f32::EPSILON)
        } else {
            DIRECTIONS[seed % 3] * self.rounding * (position.abs().max_element() / 2000.0).max(1.0)
        }
    }
}
