//! What scripts call on a `Swarm2D`.

use arcade_motion_core::swarm::{
    Appearance, MemberId, MemberIndex, MemberValues, Members, RemovalReason, SpawnError,
};
use glam::Vec2;
use godot::builtin::PackedArray;
use godot::meta::PackedElement;

use super::Swarm2D;
use super::lookup::{self, read, state, write};
use crate::runtime::convert::pack;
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
        write(&this, |state| {
            let (positions, velocities) = ([position.glam()], [velocity.glam()]);
            let spawned = (state.swarm).spawn(&positions, &velocities, Appearance::default());
            admitted("Swarm2D.spawn", spawned).map_or(NO_MEMBER, |ids| ids[0].0)
        })
    }

    /// Adds a member for each position and velocity, and returns their ids. `colors` is empty, or
    /// has a colour for each. If it can't add them all, it logs why and adds none.
    #[func(gd_self)]
    fn spawn_many(
        this: Gd<Self>,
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
        write(&this, |state| {
            let spawned = (state.swarm).spawn(&positions, &velocities, Appearance::default());
            let ids = pack_ids(admitted("Swarm2D.spawn_many", spawned).unwrap_or_default());
            let members = &mut state.swarm.members;
            for (&id, color) in ids.as_slice().iter().zip(colors) {
                if let Some(index) = members.index(MemberId(id)) {
                    let appearance = Appearance {
                        color: channels(*color),
                        ..Appearance::default()
                    };
                    members.set_appearance(index, appearance);
                }
            }
            ids
        })
    }

    /// How many members there are.
    #[func(gd_self)]
    fn get_count(this: Gd<Self>) -> i64 {
        state(&this).borrow().swarm.members.len() as i64
    }

    /// Every member's id. The order changes when members are removed.
    #[func]
    fn get_ids(&self) -> PackedInt64Array {
        let members = &self.state.borrow().swarm.members;
        pack_each(members, members.ids().map(|id| id.0))
    }

    /// Every member's global position, in the order of [method get_ids].
    #[func(gd_self)]
    fn get_positions(this: Gd<Self>) -> PackedVector2Array {
        read(&this, |state| {
            let members = &state.swarm.members;
            pack_each(members, members.positions().map(Vec2::engine))
        })
    }

    /// Every member's velocity, in the order of [method get_ids].
    #[func(gd_self)]
    fn get_velocities(this: Gd<Self>) -> PackedVector2Array {
        read(&this, |state| {
            let members = &state.swarm.members;
            pack_each(members, members.velocities().map(Vec2::engine))
        })
    }

    /// The ids of the members that touch a circle round a global point.
    #[func(gd_self)]
    fn get_ids_in_circle(this: Gd<Self>, centre: Vector2, radius: f32) -> PackedInt64Array {
        if !accepts_circle("Swarm2D.get_ids_in_circle", centre, radius) {
            return PackedInt64Array::new();
        }
        read(&this, |state| {
            let inside = state.swarm.in_circle(centre.glam(), radius);
            pack(inside.iter().map(|&index| state.swarm.members.id(index).0))
        })
    }

    /// Whether the member still exists.
    #[func(gd_self)]
    fn is_alive(this: Gd<Self>, id: i64) -> bool {
        with_member(&this, id, |_, _| true)
    }

    /// Removes a member, and returns whether it was alive.
    #[func(gd_self)]
    fn remove(this: Gd<Self>, id: i64) -> bool {
        lookup::remove(&this, |swarm| {
            let index = swarm.members.index(MemberId(id));
            let removed = index.map(|index| swarm.remove(index, RemovalReason::Call));
            removed.is_some()
        })
    }

    /// Removes the members that touch a circle round a global point, and returns how many.
    #[func(gd_self)]
    fn remove_in_circle(this: Gd<Self>, centre: Vector2, radius: f32) -> i64 {
        if !accepts_circle("Swarm2D.remove_in_circle", centre, radius) {
            return 0;
        }
        lookup::remove(&this, |swarm| {
            let inside = swarm.in_circle(centre.glam(), radius);
            for &index in inside.iter().rev() {
                swarm.remove(index, RemovalReason::Call);
            }
            inside.len() as i64
        })
    }

    /// Removes every member.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) {
        lookup::remove(&this, |swarm| swarm.clear());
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

    /// The seconds that a member has lived, as [member time_scale] counts them; or 0 if it is gone.
    #[func(gd_self)]
    fn get_member_age(this: Gd<Self>, id: i64) -> f32 {
        values(&this, id).age
    }

    /// What [method set_member_data] gave a member or the one that fired it, or else null.
    #[func(gd_self)]
    fn get_member_data(this: Gd<Self>, id: i64) -> Variant {
        let state = state(&this);
        let state = state.borrow();
        let number = state.swarm.values(MemberId(id)).unwrap_or_default().data;
        state.data.get(number).cloned().unwrap_or_default()
    }

    /// Keeps any value with a member, such as its damage or its owner. The members that it fires
    /// get the same value.
    #[func(gd_self)]
    fn set_member_data(this: Gd<Self>, id: i64, data: Variant) {
        let unused = state(&this).borrow_mut().set_data(&[id], data);
        drop(unused);
    }

    /// Gives several members the same data.
    #[func(gd_self)]
    fn set_members_data(this: Gd<Self>, ids: PackedInt64Array, data: Variant) {
        let unused = state(&this).borrow_mut().set_data(ids.as_slice(), data);
        drop(unused);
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

    /// What a member's picture and hitbox are multiplied by.
    #[func(gd_self)]
    fn get_member_scale(this: Gd<Self>, id: i64) -> f32 {
        appearance(&this, id).scale
    }

    /// Multiplies the size of one member's picture, and of its hitbox too.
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
    act: impl FnOnce(&mut Members, MemberIndex) -> T,
) -> T {
    write(this, |state| {
        let members = &mut state.swarm.members;
        let index = members.index(MemberId(id));
        index.map(|index| act(members, index)).unwrap_or_default()
    })
}

#[inline]
fn values(this: &Gd<Swarm2D>, id: i64) -> MemberValues {
    read(this, |state| state.swarm.values(MemberId(id))).unwrap_or_default()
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

/// An array of a value for each member.
fn pack_each<T: PackedElement>(
    members: &Members,
    values: impl Iterator<Item = T>,
) -> PackedArray<T> {
    let mut array = PackedArray::new();
    array.resize(members.len());
    let slots = array.as_mut_slice();
    (values.enumerate()).for_each(|(index, value)| slots[index] = value);
    array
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
