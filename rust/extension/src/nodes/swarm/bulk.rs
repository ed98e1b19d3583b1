//! The calls of a `Swarm2D` that take many ids at once.

use arcade_motion_core::swarm::{
    Appearance, MemberId, MemberIndex, MemberValues, Members, RemovalReason,
};
use godot::builtin::PackedArray;
use godot::meta::PackedElement;

use super::methods::{FRAMES, accepts_color, channels};
use super::{Swarm2D, lookup};
use crate::runtime::convert::pack;
use crate::runtime::prelude::*;

#[godot_api(secondary)]
impl Swarm2D {
    /// Removes these members, and returns how many of them were alive.
    #[func(gd_self)]
    fn remove_many(this: Gd<Self>, ids: PackedInt64Array) -> i64 {
        lookup::remove(&this, |swarm| {
            let before = swarm.members.len();
            for &id in ids.as_slice() {
                if let Some(index) = swarm.members.index(MemberId(id)) {
                    swarm.remove(index, RemovalReason::Call);
                }
            }
            (before - swarm.members.len()) as i64
        })
    }

    /// [method get_member_position] for each id.
    #[func(gd_self)]
    fn get_member_positions(this: Gd<Self>, ids: PackedInt64Array) -> PackedVector2Array {
        read_each(&this, &ids, |member| member.position.engine())
    }

    /// [method get_member_velocity] for each id.
    #[func(gd_self)]
    fn get_member_velocities(this: Gd<Self>, ids: PackedInt64Array) -> PackedVector2Array {
        read_each(&this, &ids, |member| member.velocity.engine())
    }

    /// [method get_member_age] for each id.
    #[func(gd_self)]
    fn get_member_ages(this: Gd<Self>, ids: PackedInt64Array) -> PackedFloat32Array {
        read_each(&this, &ids, |member| member.age)
    }

    /// [method set_member_position] for each id. Give a position for each, or one for all.
    #[func(gd_self)]
    fn set_member_positions(this: Gd<Self>, ids: PackedInt64Array, positions: PackedVector2Array) {
        let subject = "Swarm2D.set_member_positions: positions";
        write_each(
            &this,
            subject,
            &ids,
            positions.as_slice(),
            accepts_vector,
            |members, index, position| {
                members.set_position(index, position.glam());
            },
        );
    }

    /// [method set_member_velocity] for each id. Give a velocity for each, or one for all.
    #[func(gd_self)]
    fn set_member_velocities(
        this: Gd<Self>,
        ids: PackedInt64Array,
        velocities: PackedVector2Array,
    ) {
        let subject = "Swarm2D.set_member_velocities: velocities";
        write_each(
            &this,
            subject,
            &ids,
            velocities.as_slice(),
            accepts_vector,
            |members, index, velocity| {
                members.set_velocity(index, velocity.glam());
            },
        );
    }

    /// [method push_member] for each id. Give a velocity for each, or one for all.
    #[func(gd_self)]
    fn push_members(this: Gd<Self>, ids: PackedInt64Array, velocities: PackedVector2Array) {
        let subject = "Swarm2D.push_members: velocities";
        write_each(
            &this,
            subject,
            &ids,
            velocities.as_slice(),
            accepts_vector,
            |members, index, velocity| {
                members.push(index, velocity.glam());
            },
        );
    }

    /// [method set_member_color] for each id. Give a colour for each, or one for all.
    #[func(gd_self)]
    fn set_member_colors(this: Gd<Self>, ids: PackedInt64Array, colors: PackedColorArray) {
        let subject = "Swarm2D.set_member_colors: colors";
        write_each(
            &this,
            subject,
            &ids,
            colors.as_slice(),
            accepts_color,
            |members, index, color| {
                members.set_appearance(
                    index,
                    Appearance {
                        color: channels(color),
                        ..members.appearance(index)
                    },
                );
            },
        );
    }

    /// [method set_member_scale] for each id. Give a scale for each, or one for all.
    #[func(gd_self)]
    fn set_member_scales(this: Gd<Self>, ids: PackedInt64Array, scales: PackedFloat32Array) {
        let subject = "Swarm2D.set_member_scales: scales";
        let is_valid = |subject: &str, scale: f32| accepts(subject, &scale, limits::FACTOR);
        write_each(
            &this,
            subject,
            &ids,
            scales.as_slice(),
            is_valid,
            |members, index, scale| {
                members.set_appearance(
                    index,
                    Appearance {
                        scale,
                        ..members.appearance(index)
                    },
                );
            },
        );
    }

    /// [method set_member_frame] for each id. Give a frame for each, or one for all.
    #[func(gd_self)]
    fn set_member_frames(this: Gd<Self>, ids: PackedInt64Array, frames: PackedInt32Array) {
        let subject = "Swarm2D.set_member_frames: frames";
        let is_valid = |subject: &str, frame: i32| accepts(subject, &i64::from(frame), FRAMES);
        write_each(
            &this,
            subject,
            &ids,
            frames.as_slice(),
            is_valid,
            |members, index, frame| {
                members.set_appearance(
                    index,
                    Appearance {
                        frame: frame as u16,
                        ..members.appearance(index)
                    },
                );
            },
        );
    }
}

fn accepts_vector(subject: &str, vector: Vector2) -> bool {
    accepts(subject, &vector, limits::SIGNED)
}

fn read_each<Value: PackedElement>(
    this: &Gd<Swarm2D>,
    ids: &PackedInt64Array,
    read: impl Fn(MemberValues) -> Value,
) -> PackedArray<Value> {
    lookup::read(this, |state| {
        let values = |id: &i64| state.swarm.values(MemberId(*id)).unwrap_or_default();
        pack(ids.as_slice().iter().map(values).map(read))
    })
}

/// Changes all of the members that are alive, or logs one error and changes none.
fn write_each<Value: Copy>(
    this: &Gd<Swarm2D>,
    subject: &str,
    ids: &PackedInt64Array,
    values: &[Value],
    is_valid: impl Fn(&str, Value) -> bool,
    write: impl Fn(&mut Members, MemberIndex, Value),
) {
    if values.len() != ids.len() && values.len() != 1 {
        let rule = format_args!("{} long, one for each id, or 1 long", ids.len());
        return refuse(subject, &format_args!("{} long", values.len()), &rule);
    }
    if !values.iter().all(|value| is_valid(subject, *value)) {
        return;
    }
    lookup::write(this, |state| {
        let members = &mut state.swarm.members;
        for (&id, &value) in ids.as_slice().iter().zip(values.iter().cycle()) {
            if let Some(index) = members.index(MemberId(id)) {
                write(members, index, value);
            }
        }
    });
}
