//! What scripts call on a `Swarm2D`.

use arcade_motion_core::swarm::{Appearance, MemberId, MemberValues, Members, SpawnError};
use glam::Vec2;

use super::Swarm2D;
use super::lookup::state;
use crate::runtime::convert::{pack, pack_vectors};
use crate::runtime::prelude::*;

/// What `spawn` gives when it refuses.
const NO_MEMBER: i64 = -1;
/// The frames of the largest sprite sheet.
pub const FRAMES: std::ops::RangeInclusive<i64> = 0..=1023;

#[godot_api(secondary)]
impl Swarm2D {
    /// Adds a member at a global position, and returns its id. If it can't, it logs why and
    /// returns -1.
    #[func(gd_self)]
    fn spawn(this: Gd<Self>, position: Vector2, velocity: Vector2) -> i64 {
        let state = state(&this);
        let swarm = &mut state.borrow_mut().swarm;
        let spawned = swarm.spawn(
            &[position.glam()],
            &[velocity.glam()],
            Appearance::default(),
        );
        admitted("Swarm2D.spawn", spawned).map_or(NO_MEMBER, |new| swarm.members.ids()[new.start].0)
    }

    /// Adds a member for each position and velocity, and returns their ids. `colors` is empty, or
    /// has a colour for each. If it can't add them all, it logs why and adds none.
    #[func]
    fn spawn_many(
        &self,
        positions: PackedVector2Array,
        velocities: PackedVector2Array,
        #[opt(default = &PackedColorArray::new())] colors: PackedColorArray,
    ) -> PackedInt64Array {
        let colors = colors.as_slice();
        if !(colors.is_empty() || colors.len() == positions.len()) {
            let rule = format_args!("0 or {}, one for each position", positions.len());
            refuse(
                "Swarm2D.spawn_many: the number of colors",
                &colors.len(),
                &rule,
            );
            return PackedInt64Array::new();
        }
        if !colors
            .iter()
            .all(|color| accepts_color("Swarm2D.spawn_many: a color", *color))
        {
            return PackedInt64Array::new();
        }
        let [positions, velocities] = [positions, velocities].map(|vectors| -> Vec<Vec2> {
            vectors
                .as_slice()
                .iter()
                .map(|vector| vector.glam())
                .collect()
        });
        let swarm = &mut self.state.borrow_mut().swarm;
        let spawned = swarm.spawn(&positions, &velocities, Appearance::default());
        let new = admitted("Swarm2D.spawn_many", spawned).unwrap_or_default();
        for (index, color) in new.clone().zip(colors) {
            let color = channels(*color);
            swarm.members.set_appearance(
                index,
                Appearance {
                    color,
                    ..Appearance::default()
                },
            );
        }
        pack_ids(&swarm.members.ids()[new])
    }

    /// How many members there are.
    #[func(gd_self)]
    fn get_count(this: Gd<Self>) -> i64 {
        state(&this).borrow().swarm.members.len() as i64
    }

    /// Every member's id. The order changes when members are removed.
    #[func]
    fn get_ids(&self) -> PackedInt64Array {
        pack_ids(self.state.borrow().swarm.members.ids())
    }

    /// Every member's global position, in the order of [method get_ids].
    #[func]
    fn get_positions(&self) -> PackedVector2Array {
        pack_vectors(self.state.borrow().swarm.members.positions())
    }

    /// Every member's velocity, in the order of [method get_ids].
    #[func]
    fn get_velocities(&self) -> PackedVector2Array {
        pack_vectors(self.state.borrow().swarm.members.velocities())
    }

    /// The ids of the members that touch a circle round a global point.
    #[func(gd_self)]
    fn get_ids_in_circle(this: Gd<Self>, centre: Vector2, radius: f32) -> PackedInt64Array {
        if !accepts_circle("Swarm2D.get_ids_in_circle", centre, radius) {
            return PackedInt64Array::new();
        }
        let state = state(&this);
        let swarm = &state.borrow().swarm;
        let inside = swarm.in_circle(centre.glam(), radius);
        pack(inside.iter().map(|&index| swarm.members.ids()[index].0))
    }

    /// Whether the member still exists.
    #[func(gd_self)]
    fn is_alive(this: Gd<Self>, id: i64) -> bool {
        with_member(&this, id, |_, _| true)
    }

    /// Removes a member, and returns whether it was alive.
    #[func(gd_self)]
    fn remove(this: Gd<Self>, id: i64) -> bool {
        with_member(&this, id, |members, index| {
            members.remove(index);
            true
        })
    }

    /// Removes the members that touch a circle round a global point, and returns how many.
    #[func(gd_self)]
    fn remove_in_circle(this: Gd<Self>, centre: Vector2, radius: f32) -> i64 {
        if !accepts_circle("Swarm2D.remove_in_circle", centre, radius) {
            return 0;
        }
        let state = state(&this);
        let swarm = &mut state.borrow_mut().swarm;
        let inside = swarm.in_circle(centre.glam(), radius);
        inside
            .iter()
            .rev()
            .for_each(|&index| swarm.members.remove(index));
        inside.len() as i64
    }

    /// Removes every member.
    #[func]
    fn clear(&self) {
        self.state.borrow_mut().swarm.clear();
    }

    /// A member's global position, or zero if it is gone.
    #[func(gd_self)]
    fn get_member_position(this: Gd<Self>, id: i64) -> Vector2 {
        values(&this, id).position.engine()
    }

    /// Puts a member at a global position. It hits nothing on the way there.
    #[func(gd_self)]
    fn set_member_position(this: Gd<Self>, id: i64, position: Vector2) {
        if accepts(
            "Swarm2D.set_member_position: position",
            &position,
            limits::SIGNED,
        ) {
            with_member(&this, id, |members, index| {
                members.set_position(index, position.glam())
            });
        }
    }

    /// A member's velocity, or zero if it is gone. A push, and a wave's or an orbit's offset, are
    /// not part of it.
    #[func(gd_self)]
    fn get_member_velocity(this: Gd<Self>, id: i64) -> Vector2 {
        values(&this, id).velocity.engine()
    }

    /// Redirects a member. A motion that sets the velocity itself, as [MotionChase] does, overrides
    /// this on its next move: to knock a member back, use [method push_member].
    #[func(gd_self)]
    fn set_member_velocity(this: Gd<Self>, id: i64, velocity: Vector2) {
        if accepts(
            "Swarm2D.set_member_velocity: velocity",
            &velocity,
            limits::SIGNED,
        ) {
            with_member(&this, id, |members, index| {
                members.set_velocity(index, velocity.glam())
            });
        }
    }

    /// Knocks a member back, whatever its motion. `velocity` is added to its movement, and fades by
    /// [member push_damp]. Pushes add up. One ends at anything that a [MotionAvoid] steers round.
    #[func(gd_self)]
    fn push_member(this: Gd<Self>, id: i64, velocity: Vector2) {
        if accepts("Swarm2D.push_member: velocity", &velocity, limits::SIGNED) {
            with_member(&this, id, |members, index| {
                members.push(index, velocity.glam())
            });
        }
    }

    /// Gives one member a target of its own, or with null the swarm's [member target] again.
    #[func(gd_self)]
    fn set_member_target(this: Gd<Self>, id: i64, node: Option<Gd<Node2D>>) {
        state(&this).borrow_mut().set_targets(&[id], node);
    }

    /// Gives several members the same target of their own.
    #[func]
    fn set_members_target(&self, ids: PackedInt64Array, node: Option<Gd<Node2D>>) {
        self.state.borrow_mut().set_targets(ids.as_slice(), node);
    }

    /// The colour that a member's picture is multiplied with.
    #[func(gd_self)]
    fn get_member_color(this: Gd<Self>, id: i64) -> Color {
        let [r, g, b, a] = appearance(&this, id).color;
        Color::from_rgba(r, g, b, a)
    }

    /// Tints one member. To tint them all, [member CanvasItem.modulate] is faster.
    #[func(gd_self)]
    fn set_member_color(this: Gd<Self>, id: i64, color: Color) {
        if accepts_color("Swarm2D.set_member_color: color", color) {
            edit_appearance(&this, id, |appearance| appearance.color = channels(color));
        }
    }

    /// What a member's picture and radius are multiplied by.
    #[func(gd_self)]
    fn get_member_scale(this: Gd<Self>, id: i64) -> f32 {
        appearance(&this, id).scale
    }

    /// Multiplies the size of one member's picture, and its collision radius too.
    #[func(gd_self)]
    fn set_member_scale(this: Gd<Self>, id: i64, scale: f32) {
        if accepts("Swarm2D.set_member_scale: scale", &scale, limits::FACTOR) {
            edit_appearance(&this, id, |appearance| appearance.scale = scale);
        }
    }

    /// The frame of the sprite sheet that a member shows, or that its animation starts on.
    #[func(gd_self)]
    fn get_member_frame(this: Gd<Self>, id: i64) -> i64 {
        appearance(&this, id).frame.into()
    }

    /// Chooses a member's frame of the sprite sheet, counting along the rows from 0.
    #[func(gd_self)]
    fn set_member_frame(this: Gd<Self>, id: i64, frame: i64) {
        if accepts("Swarm2D.set_member_frame: frame", &frame, FRAMES) {
            edit_appearance(&this, id, |appearance| appearance.frame = frame as u16);
        }
    }
}

/// The default, for a dead id.
fn with_member<T: Default>(
    this: &Gd<Swarm2D>,
    id: i64,
    act: impl FnOnce(&mut Members, usize) -> T,
) -> T {
    let state = state(this);
    let members = &mut state.borrow_mut().swarm.members;
    members
        .index(MemberId(id))
        .map(|index| act(members, index))
        .unwrap_or_default()
}

#[inline]
fn values(this: &Gd<Swarm2D>, id: i64) -> MemberValues {
    state(this)
        .borrow()
        .swarm
        .values(MemberId(id))
        .unwrap_or_default()
}

fn appearance(this: &Gd<Swarm2D>, id: i64) -> Appearance {
    values(this, id).appearance
}

fn edit_appearance(this: &Gd<Swarm2D>, id: i64, edit: impl FnOnce(&mut Appearance)) {
    with_member(this, id, |members, index| {
        let mut appearance = members.appearance(index);
        edit(&mut appearance);
        members.set_appearance(index, appearance);
    });
}

/// Logs a refusal.
pub fn admitted<T>(subject: &str, spawned: Result<T, SpawnError>) -> Option<T> {
    spawned
        .inspect_err(|error| log_error!("{subject}: {error}. Nothing was spawned."))
        .ok()
}

pub fn pack_ids(ids: &[MemberId]) -> PackedInt64Array {
    pack(ids.iter().map(|id| id.0))
}

pub fn channels(color: Color) -> [f32; 4] {
    [color.r, color.g, color.b, color.a]
}

pub fn accepts_color(subject: &str, color: Color) -> bool {
    let finite = channels(color).iter().all(|channel| channel.is_finite());
    if !finite {
        refuse(subject, &color, &"finite");
    }
    finite
}

fn accepts_circle(method: &str, centre: Vector2, radius: f32) -> bool {
    let accepted = centre.is_finite() && radius.is_finite() && radius >= 0.0;
    if !accepted {
        let circle = format_args!("at {centre} with radius {radius}");
        refuse(
            &format!("{method}: the circle"),
            &circle,
            &"finite, with a radius of 0 or more",
        );
    }
    accepted
}
