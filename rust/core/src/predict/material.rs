/// A surface, signed as the physics server keeps it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceMaterial {
    /// Negative for a rough material.
    pub friction: f32,
    /// Negative for an absorbent material.
    pub bounce: f32,
}

impl Default for SurfaceMaterial {
    fn default() -> Self {
        Self {
            friction: 1.0,
            bounce: 0.0,
        }
    }
}

impl SurfaceMaterial {
    /// The friction and bounce of a contact between the two, neither of them negative.
    pub fn against(self, other: Self) -> Self {
        Self {
            friction: self.friction.min(other.friction).abs(),
            bounce: (self.bounce + other.bounce).clamp(0.0, 1.0),
        }
    }
}

/// The share of an overlap that Godot Physics pushes out in a tick, between shapes with these
/// values of `custom_solver_bias`. Zero stands for none.
pub(crate) fn contact_bias(biases: [f32; 2], default: f32) -> f32 {
    match biases {
        [0.0, 0.0] => default,
        [0.0, bias] | [bias, 0.0] => bias,
        [one, other] => (one + other) * 0.5,
    }
}
