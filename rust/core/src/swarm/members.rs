//! All of a swarm's members, by id and in global coordinates.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Affine2, Vec2};

use super::group::Group;
use super::ids::{MemberId, MemberIndex, Slots};
use super::space::{Basis, Space};
use super::{Appearance, MemberValues, MotionKey, ShotStyle, SwarmSettings};

/// All members of a swarm, in one group of arrays for each motion. Every position and velocity that
/// goes in or comes out is global.
#[derive(Debug)]
pub struct Members {
    /// The first is for the swarm's own motion.
    pub(super) groups: Vec<Group>,
    /// Of the other groups.
    numbers: BTreeMap<MotionKey, usize>,
    slots: Slots,
    count: usize,
    /// `None` if they live in the world.
    pub(super) space: Option<Space>,
    /// No member is larger.
    pub(super) largest_scale: f32,
    /// The swarm's clock, in seconds.
    pub(super) clock: f64,
    spawned: u32,
}

impl Default for Members {
    fn default() -> Self {
        Self {
            groups: vec![Group::new(MotionKey::SWARM)],
            numbers: BTreeMap::new(),
            slots: Slots::default(),
            count: 0,
            space: None,
            largest_scale: 1.0,
            clock: 0.0,
            spawned: 0,
        }
    }
}

impl Members {
    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Where a member is in the arrays, if it is alive.
    #[inline]
    pub fn index(&self, id: MemberId) -> Option<MemberIndex> {
        self.slots.index(id)
    }

    /// The id of the member that is there.
    #[inline]
    pub fn id(&self, index: MemberIndex) -> MemberId {
        self.groups[index.group()].ids[index.row()]
    }

    /// Every member's id, in the order in which they are drawn.
    pub fn ids(&self) -> impl Iterator<Item = MemberId> {
        self.groups.iter().flat_map(|group| &group.ids).copied()
    }

    /// The ids of the members that have one motion.
    pub fn ids_with_motion(&self, key: MotionKey) -> &[MemberId] {
        self.find_group(key)
            .map_or(&[], |number| &self.groups[number].ids)
    }

    /// In the order of [`Self::ids`].
    pub fn positions(&self) -> impl Iterator<Item = Vec2> {
        let all = self.groups.iter().flat_map(|group| &group.positions);
        all.map(self.convert(Basis::point_to_global))
    }

    /// In the order of [`Self::ids`], and without the offsets that a motion adds.
    pub fn velocities(&self) -> impl Iterator<Item = Vec2> {
        let all = self.groups.iter().flat_map(|group| &group.velocities);
        all.map(self.convert(Basis::vector_to_global))
    }

    /// Where a member is.
    #[inline]
    pub fn position(&self, index: MemberIndex) -> Vec2 {
        self.convert(Basis::point_to_global)(&self.groups[index.group()].positions[index.row()])
    }

    /// Without pushes, or the offsets that a motion adds.
    #[inline]
    pub fn velocity(&self, index: MemberIndex) -> Vec2 {
        self.convert(Basis::vector_to_global)(&self.groups[index.group()].velocities[index.row()])
    }

    /// Moves a member at once. It hits nothing on the way.
    pub fn set_position(&mut self, index: MemberIndex, position: Vec2) {
        let position = self.convert(Basis::point_to_local)(&position);
        let (group, row) = self.at(index);
        group.positions[row] = position;
        group.displacements.set(row, Vec2::ZERO, &group.positions);
        group.carries.set(row, Vec2::ZERO, &group.positions);
    }

    /// Redirects a member, and turns it to face that way.
    #[inline]
    pub fn set_velocity(&mut self, index: MemberIndex, velocity: Vec2) {
        let velocity = self.convert(Basis::vector_to_local)(&velocity);
        let (group, row) = self.at(index);
        let before = std::mem::replace(&mut group.velocities[row], velocity);
        if velocity == Vec2::ZERO && before != Vec2::ZERO {
            group.set_heading(row, before);
        }
        group.turn_to(row, velocity);
    }

    /// Says which way a member at rest faces, and sets off under thrust.
    pub fn set_heading(&mut self, index: MemberIndex, direction: Vec2) {
        let direction = self.convert(Basis::vector_to_local)(&direction);
        let (group, row) = self.at(index);
        group.set_heading(row, direction);
    }

    /// Adds a velocity that fades, on top of whatever the member's motion does.
    pub fn push(&mut self, index: MemberIndex, velocity: Vec2) {
        let velocity = self.convert(Basis::vector_to_local)(&velocity);
        let (group, row) = self.at(index);
        let sum = group.pushes.get(row) + velocity;
        group.pushes.set(row, sum, &group.positions);
    }

    /// All that can be read of one member.
    #[inline]
    pub fn values(&self, index: MemberIndex) -> MemberValues {
        let (group, row) = (&self.groups[index.group()], index.row());
        MemberValues {
            position: self.position(index),
            velocity: self.velocity(index),
            appearance: group.appearance(row),
            age: (self.clock - group.births[row]) as f32,
            data: group.data.get(row),
        }
    }

    /// What a member was fired with, and has been given since.
    #[inline]
    pub fn style(&self, index: MemberIndex) -> ShotStyle {
        let (group, row) = (&self.groups[index.group()], index.row());
        ShotStyle {
            appearance: group.appearance(row),
            shooter: group.shooters.get(row),
            motion: group.key,
            target: group.targets.get(row),
            data: group.data.get(row),
        }
    }

    /// See [`ShotStyle::target`].
    pub fn set_target(&mut self, index: MemberIndex, target: u32) {
        let (group, row) = self.at(index);
        group.targets.set(row, target, &group.positions);
    }

    /// See [`ShotStyle::data`].
    pub fn set_data(&mut self, index: MemberIndex, data: u32) {
        let (group, row) = self.at(index);
        group.data.set(row, data, &group.positions);
    }

    /// How a member is drawn.
    #[inline]
    pub fn appearance(&self, index: MemberIndex) -> Appearance {
        self.groups[index.group()].appearance(index.row())
    }

    /// Changes how a member is drawn.
    pub fn set_appearance(&mut self, index: MemberIndex, appearance: Appearance) {
        self.largest_scale = self.largest_scale.max(appearance.scale);
        let (group, row) = self.at(index);
        group.colors.set(row, appearance.color, &group.positions);
        group.scales.set(row, appearance.scale, &group.positions);
        group.frames.set(row, appearance.frame, &group.positions);
    }

    /// Has the members live in the coordinates that `transform` makes global, or with `None` in the
    /// world. They go along with a change of the transform, and the next step sweeps them that way.
    /// Going from the world to a transform, or back, leaves them where they are.
    pub fn set_space(&mut self, transform: Option<Affine2>) {
        match (&mut self.space, transform) {
            (None, None) => {}
            (_, Some(transform)) if !transform.is_finite() => {}
            (Some(space), Some(transform)) => space.end = space.end.moved_to(transform),
            (None, Some(transform)) => {
                let basis = Basis::GLOBAL.moved_to(transform);
                self.space = Some(Space::standing_at(basis));
                self.convert_all(&basis, Basis::point_to_local, Basis::vector_to_local);
            }
            (&mut Some(Space { end, .. }), None) => {
                self.space = None;
                self.convert_all(&end, Basis::point_to_global, Basis::vector_to_global);
            }
        }
    }

    /// What [`Self::set_space`] was last given.
    pub fn space(&self) -> Option<Affine2> {
        self.space.map(|space| space.end.transform)
    }

    /// Makes the move of their space since the last step a jump, if that was further than this.
    pub fn jump_space_beyond(&mut self, distance: f32) {
        if let Some(space) = &mut self.space
            && space.carry(Vec2::ZERO).length() > distance
        {
            space.start = space.end;
        }
    }

    /// A global point, in the coordinates that they live in.
    pub fn point_to_local(&self, point: Vec2) -> Vec2 {
        self.convert(Basis::point_to_local)(&point)
    }

    #[inline(always)]
    pub(super) fn convert<By: Fn(&Basis, Vec2) -> Vec2>(
        &self,
        by: By,
    ) -> impl Fn(&Vec2) -> Vec2 + use<By> {
        let basis = self.space.as_ref().map(|space| space.end);
        move |&vector| basis.as_ref().map_or(vector, |basis| by(basis, vector))
    }

    fn convert_all(
        &mut self,
        basis: &Basis,
        point: fn(&Basis, Vec2) -> Vec2,
        vector: fn(&Basis, Vec2) -> Vec2,
    ) {
        for group in &mut self.groups {
            for position in &mut group.positions {
                *position = point(basis, *position);
            }
            let vectors = [
                &mut group.velocities[..],
                group.headings.as_mut_slice(),
                group.pushes.as_mut_slice(),
                group.displacements.as_mut_slice(),
            ];
            for value in vectors.into_iter().flatten() {
                *value = vector(basis, *value);
            }
            for facing in group.facings.as_mut_slice() {
                *facing = vector(basis, *facing).normalize_or(*facing);
            }
        }
    }

    #[inline]
    fn at(&mut self, index: MemberIndex) -> (&mut Group, usize) {
        (&mut self.groups[index.group()], index.row())
    }

    #[inline]
    pub(super) fn find_group(&self, key: MotionKey) -> Option<usize> {
        match key {
            MotionKey::SWARM => Some(0),
            _ => self.numbers.get(&key).copied(),
        }
    }

    /// A new group flies straight.
    #[inline]
    pub(super) fn find_or_add_group(&mut self, key: MotionKey) -> usize {
        self.find_group(key).unwrap_or_else(|| self.add_group(key))
    }

    #[cold]
    fn add_group(&mut self, key: MotionKey) -> usize {
        self.numbers.insert(key, self.groups.len());
        self.groups.push(Group::new(key));
        self.groups.len() - 1
    }

    /// Drops the empty groups that are not wanted. The rest keep their order.
    pub(super) fn retain_groups(&mut self, is_wanted: impl Fn(MotionKey) -> bool) {
        let stays = |group: &Group| {
            group.key == MotionKey::SWARM || group.len() > 0 || is_wanted(group.key)
        };
        let Some(first) = self.groups.iter().position(|group| !stays(group)) else {
            return;
        };
        self.groups.retain(stays);
        self.numbers.retain(|_, number| *number < first);
        for (number, group) in self.groups.iter().enumerate().skip(first) {
            self.numbers.insert(group.key, number);
            for &id in &group.ids {
                self.slots.set_group(id, number);
            }
        }
    }

    /// Removes a member, and moves the last of its group into its place.
    pub(super) fn remove(&mut self, index: MemberIndex) {
        let (group, row) = (&mut self.groups[index.group()], index.row());
        self.slots.relocate(group.ids[group.len() - 1], row);
        self.slots.release(group.ids[row]);
        group.remove(row);
        self.count -= 1;
        if self.count == 0 {
            self.largest_scale = 1.0;
        }
    }

    pub(super) fn clear(&mut self) {
        for group in self.groups.iter_mut().rev() {
            let ids = group.ids.iter().rev();
            ids.for_each(|&id| self.slots.release(id));
            group.clear();
        }
        (self.count, self.largest_scale) = (0, 1.0);
    }

    /// Adds members at the end of their motion's group, and gives its number and their rows. These
    /// positions and velocities are in the swarm's own space.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        positions: impl ExactSizeIterator<Item = Vec2>,
        velocities: impl Iterator<Item = Vec2>,
        style: &ShotStyle,
        birth: f64,
        settings: &SwarmSettings,
    ) -> (usize, Range<usize>) {
        let (number, added) = (self.find_or_add_group(style.motion), positions.len());
        let group = &mut self.groups[number];
        group.sync_drawing_columns(settings);
        let rows = group.len()..group.len() + added;
        if rows.end > group.positions.capacity() {
            self.slots.reserve(self.count + group.grow(rows.end));
        }
        group.positions.extend(positions);
        group.velocities.extend(velocities);
        let seeds = (0..added as u32).map(|seed| self.spawned.wrapping_add(seed));
        group.seeds.extend(seeds);
        self.spawned = self.spawned.wrapping_add(added as u32);
        let indices = rows.clone().map(|row| MemberIndex::new(number, row));
        group
            .ids
            .extend(indices.map(|index| self.slots.claim(index)));
        group.complete(rows.start, style, birth);
        self.count += added;
        self.largest_scale = self.largest_scale.max(style.appearance.scale);
        (number, rows)
    }
}
