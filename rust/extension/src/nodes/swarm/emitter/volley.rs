//! `SwarmVolley`.

use arcade_motion_core::swarm::{FURTHEST, Shot, in_range};

use crate::nodes::swarm::methods::{FRAMES, channels};
use crate::runtime::convert::pack;
use crate::runtime::prelude::*;
use crate::runtime::stored::Stored;

class! {
    /// A volley that is about to be fired, as [signal SwarmEmitter2D.firing] gives it.
    ///
    /// What a handler changes here is what is fired, and the emitter keeps its own settings. Change
    /// one member with [code]volley.velocities[i] = velocity[/code]. To add or remove members, assign
    /// whole arrays of the same size to [member positions] and [member velocities].
    pub struct SwarmVolley(RefCounted) { state: Draft }
    properties {
        /// Where each member starts, in global coordinates, a layer after another.
        positions: PackedVector2Array => positions;
        /// The velocity that each member starts with.
        velocities: PackedVector2Array => velocities;
        /// A colour for each member, in place of [member color]. It is empty at first.
        colors: PackedColorArray => colors;
        /// The colour of all the members.
        color: Color => members.color;
        /// Multiplies their pictures' size and their radius.
        member_scale: f32 => members.scale, within limits::FACTOR;
        /// Their frame of the swarm's sprite sheet.
        frame: i64 => members.frame, within FRAMES;
        /// What [method Swarm2D.get_member_data] gives for them.
        member_data: Variant => members.data;
    }
    computed {
        /// How many volleys the emitter has fired by itself since it was last turned on.
        #[var(get, no_set)]
        index: i64;
    }
    api {
        #[func]
        fn get_index(&self) -> i64 {
            self.state.borrow().index.into()
        }

        /// Leaves this volley out. It still counts toward the emitter's
        /// [member SwarmEmitter2D.volleys].
        #[func]
        fn cancel(&self) {
            self.state.borrow_mut().is_cancelled = true;
        }
    }
}

#[godot_api]
impl IRefCounted for SwarmVolley {
    fn init(base: Base<RefCounted>) -> Self {
        Self::with_state(base, Draft::default())
    }
}

impl SwarmVolley {
    pub(super) fn of(draft: Draft) -> Gd<Self> {
        Gd::from_init_fn(|base| Self::with_state(base, draft))
    }
}

/// What all the members of a volley are given.
#[derive(Clone)]
pub struct MemberSettings {
    pub color: Color,
    pub scale: f32,
    pub frame: u32,
    pub data: Checked<Variant>,
}

impl Default for MemberSettings {
    fn default() -> Self {
        Self {
            color: Color::WHITE,
            scale: 1.0,
            frame: 0,
            data: Checked::default(),
        }
    }
}

#[derive(Clone, Default)]
pub struct Draft {
    index: u32,
    positions: Checked<PackedVector2Array>,
    velocities: Checked<PackedVector2Array>,
    pub colors: Checked<PackedColorArray>,
    pub members: MemberSettings,
    pub is_cancelled: bool,
}

impl Draft {
    pub fn new(index: u32, shots: &[Shot], members: MemberSettings) -> Self {
        let velocity = |shot: &Shot| (shot.direction * shot.speed).engine();
        Self {
            index,
            positions: Checked(pack(shots.iter().map(|shot| shot.position.engine()))),
            velocities: Checked(pack(shots.iter().map(velocity))),
            members,
            ..Self::default()
        }
    }

    /// Whether its arrays fit each other. If not, it logs why.
    pub fn is_consistent(&self) -> bool {
        let (positions, velocities) = (self.positions.0.len(), self.velocities.0.len());
        let colors = self.colors.0.len();
        let is_consistent = positions == velocities && (colors == 0 || colors == positions);
        if !is_consistent {
            log_error!(
                "SwarmVolley has {positions} positions, {velocities} velocities and {colors} colors, \
                 but needs as many of each, or no colors. It was not fired."
            );
        }
        is_consistent
    }

    pub fn has_moved(&self, shots: &[Shot]) -> bool {
        let positions = self.positions.0.as_slice().iter().map(|point| point.glam());
        !positions.eq(shots.iter().map(|shot| shot.position))
    }

    /// Brings the shots that it was made from into line with it.
    pub fn write_shots(&self, shots: &mut Vec<Shot>) {
        let (positions, velocities) = (self.positions.0.as_slice(), self.velocities.0.as_slice());
        let unaimed = Shot {
            direction: glam::Vec2::X,
            ..Shot::default()
        };
        shots.resize(positions.len(), unaimed);
        for ((shot, position), velocity) in shots.iter_mut().zip(positions).zip(velocities) {
            shot.position = position.glam();
            if velocity.glam() != shot.direction * shot.speed {
                shot.direction = velocity.glam().normalize_or(shot.direction);
                shot.speed = velocity.length();
            }
        }
    }
}

/// A value that a member may be given.
#[derive(Clone, Default)]
pub struct Checked<T>(pub T);

macro_rules! checked {
    ($($type:ty: $is_valid:expr, $rule:expr;)*) => {$(
        impl Stored<$type> for Checked<$type> {
            fn to_property(&self) -> $type {
                self.0.clone()
            }

            fn from_property(value: &$type) -> Result<Self, String> {
                let is_valid: fn(&$type) -> bool = $is_valid;
                is_valid(value).then(|| Self(value.clone())).ok_or_else(|| $rule)
            }
        }
    )*};
}
checked! {
    Variant: |_| true, String::new();
    PackedVector2Array: |all| all.as_slice().iter().all(|vector| in_range(vector.glam())),
        format!("finite and within {FURTHEST:e}");
    PackedColorArray: |all| all.as_slice().iter().flat_map(|color| channels(*color)).all(f32::is_finite),
        "finite".into();
}
