//! The members' data, an array for each kind.

use glam::Vec2;

use super::hits::NO_OVERLAP;
use super::ids::{MemberId, Slots};
use crate::motion::MotionStatus;

/// How one member is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appearance {
    /// Red, green, blue and alpha, multiplied with the texture.
    pub color: [f32; 4],
    /// Multiplies the picture's size and the collision radius.
    pub scale: f32,
    /// The frame of the sprite sheet that it starts on.
    pub frame: u16,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            color: [1.0; 4],
            scale: 1.0,
            frame: 0,
        }
    }
}

/// What can be read of one member.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MemberValues {
    /// In pixels.
    pub position: Vec2,
    /// In pixels a second, without pushes or the offsets that a motion adds.
    pub velocity: Vec2,
    /// How it is drawn.
    pub appearance: Appearance,
}

/// An array that takes no memory or time until some member differs from the usual value.
#[derive(Debug)]
pub(super) struct OptionalColumn<T> {
    pub values: Option<Vec<T>>,
    usual: T,
}

impl<T: Copy + PartialEq> OptionalColumn<T> {
    fn new(usual: T) -> Self {
        Self {
            values: None,
            usual,
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> T {
        self.values
            .as_ref()
            .map_or(self.usual, |values| values[index])
    }

    /// Makes it as long and as roomy as `positions`, if it is not in use yet.
    pub fn in_use(&mut self, positions: &Vec<Vec2>) -> &mut Vec<T> {
        self.values.get_or_insert_with(|| {
            let mut values = Vec::with_capacity(positions.capacity());
            values.resize(positions.len(), self.usual);
            values
        })
    }

    fn set(&mut self, index: usize, value: T, positions: &Vec<Vec2>) {
        if self.values.is_some() || value != self.usual {
            self.in_use(positions)[index] = value;
        }
    }

    fn resize(&mut self, count: usize) {
        if let Some(values) = &mut self.values {
            values.resize(count, self.usual);
        }
    }

    fn reserve_exact(&mut self, more: usize) {
        if let Some(values) = &mut self.values {
            values.reserve_exact(more);
        }
    }

    fn truncate(&mut self, count: usize) {
        if let Some(values) = &mut self.values {
            values.truncate(count);
        }
    }

    fn swap_remove(&mut self, index: usize) {
        if let Some(values) = &mut self.values {
            values.swap_remove(index);
        }
    }
}

/// Runs the same method on every array that has one item for each member.
macro_rules! each_array {
    ($members:ident.$method:ident($argument:expr)) => {
        each_array!($members.$method($argument):
            positions velocities seeds ids births overlaps
            targets headings statuses shooters pushes carries facings displacements colors scales frames)
    };
    ($members:ident.$method:ident($argument:expr): $($array:ident)*) => {
        $($members.$array.$method($argument);)*
    };
}

/// All members of a swarm, packed with no gaps. Removing one moves the last into its place, so an
/// index holds only until the next removal; a [`MemberId`] holds for good.
#[derive(Debug)]
pub struct Members {
    pub(super) positions: Vec<Vec2>,
    pub(super) velocities: Vec<Vec2>,
    pub(super) seeds: Vec<u32>,
    pub(super) ids: Vec<MemberId>,
    /// By the swarm's clock.
    pub(super) births: Vec<f64>,
    pub(super) overlaps: Vec<u32>,
    pub(super) targets: OptionalColumn<u32>,
    /// See [`Member::heading`](crate::motion::Member::heading).
    pub(super) headings: OptionalColumn<Vec2>,
    /// In use while motion events are asked for.
    pub(super) statuses: OptionalColumn<MotionStatus>,
    pub(super) shooters: OptionalColumn<u32>,
    /// Velocities that are added to whatever the motion does, and fade.
    pub(super) pushes: OptionalColumn<Vec2>,
    /// What rounding took from each one's last move.
    pub(super) carries: OptionalColumn<Vec2>,
    /// The way that each last moved, of length 1.
    pub(super) facings: OptionalColumn<Vec2>,
    /// Each one's movement in the last tick.
    pub(super) displacements: OptionalColumn<Vec2>,
    pub(super) colors: OptionalColumn<[f32; 4]>,
    pub(super) scales: OptionalColumn<f32>,
    pub(super) frames: OptionalColumn<u16>,
    /// `state_words` for each member, which belong to the motion.
    pub(super) state: Vec<u64>,
    pub(super) state_words: usize,
    slots: Slots,
    /// No member is larger.
    pub(super) largest_scale: f32,
    spawned: u32,
}

impl Default for Members {
    fn default() -> Self {
        let appearance = Appearance::default();
        Self {
            positions: Vec::new(),
            velocities: Vec::new(),
            seeds: Vec::new(),
            ids: Vec::new(),
            births: Vec::new(),
            overlaps: Vec::new(),
            targets: OptionalColumn::new(0),
            headings: OptionalColumn::new(Vec2::ZERO),
            statuses: OptionalColumn::new(MotionStatus::default()),
            shooters: OptionalColumn::new(0),
            pushes: OptionalColumn::new(Vec2::ZERO),
            carries: OptionalColumn::new(Vec2::ZERO),
            facings: OptionalColumn::new(Vec2::X),
            displacements: OptionalColumn::new(Vec2::ZERO),
            colors: OptionalColumn::new(appearance.color),
            scales: OptionalColumn::new(appearance.scale),
            frames: OptionalColumn::new(appearance.frame),
            state: Vec::new(),
            state_words: 0,
            slots: Slots::default(),
            largest_scale: appearance.scale,
            spawned: 0,
        }
    }
}

impl Members {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// Where a member is in the arrays, if it is alive.
    #[inline]
    pub fn index(&self, id: MemberId) -> Option<usize> {
        self.slots.index(id)
    }

    /// In the order of the other arrays.
    #[inline]
    pub fn ids(&self) -> &[MemberId] {
        &self.ids
    }

    /// In pixels.
    pub fn positions(&self) -> &[Vec2] {
        &self.positions
    }

    /// In pixels a second, without the offsets that a motion adds.
    pub fn velocities(&self) -> &[Vec2] {
        &self.velocities
    }

    /// Moves a member at once. It hits nothing on the way.
    pub fn set_position(&mut self, index: usize, position: Vec2) {
        self.positions[index] = position;
        self.displacements.set(index, Vec2::ZERO, &self.positions);
        self.carries.set(index, Vec2::ZERO, &self.positions);
    }

    /// Redirects a member, and turns it to face that way.
    pub fn set_velocity(&mut self, index: usize, velocity: Vec2) {
        let before = std::mem::replace(&mut self.velocities[index], velocity);
        if velocity == Vec2::ZERO && before != Vec2::ZERO {
            self.set_heading(index, before);
        }
        if let Some(facings) = &mut self.facings.values {
            facings[index] = velocity.normalize_or(facings[index]);
        }
    }

    /// Says which way a member at rest faces, and sets off under thrust.
    pub fn set_heading(&mut self, index: usize, direction: Vec2) {
        self.headings.set(index, direction, &self.positions);
        if let Some(facings) = &mut self.facings.values {
            facings[index] = direction.normalize_or(facings[index]);
        }
    }

    /// Adds a velocity that fades, on top of whatever the member's motion does.
    pub fn push(&mut self, index: usize, velocity: Vec2) {
        self.pushes
            .set(index, self.pushes.get(index) + velocity, &self.positions);
    }

    pub(super) fn drop_faded_pushes(&mut self) {
        self.pushes
            .values
            .take_if(|pushes| pushes.iter().all(|push| *push == Vec2::ZERO));
    }

    /// After a bounce: faces a member along its new velocity, and mirrors a push into the surface.
    pub(super) fn turn_away(&mut self, index: usize, normal: Vec2) {
        self.set_velocity(index, self.velocities[index]);
        self.push(
            index,
            normal * -2.0 * self.pushes.get(index).dot(normal).min(0.0),
        );
    }

    pub(super) fn state_of(&mut self, index: usize) -> &mut [u64] {
        &mut self.state[index * self.state_words..][..self.state_words]
    }

    /// All that can be read of one member.
    #[inline]
    pub fn values(&self, index: usize) -> MemberValues {
        MemberValues {
            position: self.positions[index],
            velocity: self.velocities[index],
            appearance: self.appearance(index),
        }
    }

    /// Says which of a step's targets is this member's. It starts with number 0.
    pub fn set_target(&mut self, index: usize, target: u32) {
        self.targets.set(index, target, &self.positions);
    }

    /// Each member's target number; or nothing, if all are 0.
    pub fn targets(&self) -> &[u32] {
        self.targets.values.as_deref().unwrap_or_default()
    }

    /// How a member is drawn.
    #[inline]
    pub fn appearance(&self, index: usize) -> Appearance {
        Appearance {
            color: self.colors.get(index),
            scale: self.scales.get(index),
            frame: self.frames.get(index),
        }
    }

    /// Changes how a member is drawn.
    pub fn set_appearance(&mut self, index: usize, appearance: Appearance) {
        self.colors.set(index, appearance.color, &self.positions);
        self.scales.set(index, appearance.scale, &self.positions);
        self.frames.set(index, appearance.frame, &self.positions);
        self.largest_scale = self.largest_scale.max(appearance.scale);
    }

    /// Removes a member, and moves the last into its place.
    pub fn remove(&mut self, index: usize) {
        let last = self.len() - 1;
        self.slots.relocate(self.ids[last], index);
        self.slots.release(self.ids[index]);
        each_array!(self.swap_remove(index));
        let words = self.state_words;
        self.state.copy_within(last * words.., index * words);
        self.state.truncate(last * words);
        if last == 0 {
            self.largest_scale = 1.0;
        }
    }

    pub(super) fn clear(&mut self) {
        self.ids.iter().rev().for_each(|&id| self.slots.release(id));
        each_array!(self.truncate(0));
        self.state.clear();
        self.largest_scale = 1.0;
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        let len = self.len();
        // Doubling a large swarm would leave up to half of its memory unused.
        let capacity = count.max(len + (len / 8).max(len.clamp(64, 8192)));
        each_array!(self.reserve_exact(capacity - len));
        self.state
            .reserve_exact((capacity - len) * self.state_words);
        self.slots.reserve(capacity);
    }

    /// Adds members at the end.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        positions: &[Vec2],
        velocities: &[Vec2],
        appearance: Appearance,
        birth: f64,
    ) {
        let (first, count) = (self.len(), self.len() + positions.len());
        if count > self.positions.capacity() {
            self.grow(count);
        }
        self.positions.extend_from_slice(positions);
        self.velocities.extend_from_slice(velocities);
        let numbers = (0..positions.len() as u32).map(|number| self.spawned.wrapping_add(number));
        self.seeds.extend(numbers);
        self.spawned = self.spawned.wrapping_add(positions.len() as u32);
        self.ids
            .extend((first..count).map(|index| self.slots.claim(index)));
        self.births.resize(count, birth);
        self.overlaps.resize(count, NO_OVERLAP);
        self.state.resize(count * self.state_words, 0);
        each_array!(self.resize(count): targets headings statuses shooters pushes carries displacements colors scales frames);
        if let Some(facings) = &mut self.facings.values {
            facings.extend(
                velocities
                    .iter()
                    .map(|velocity| velocity.normalize_or(Vec2::X)),
            );
        }
        if appearance != Appearance::default() {
            (first..count).for_each(|index| self.set_appearance(index, appearance));
        }
    }

    /// Keeps or drops the arrays that only drawing needs.
    #[inline]
    pub(super) fn sync_drawing_columns(&mut self, facings: bool, displacements: bool) {
        if !facings {
            self.facings.values = None;
        } else if self.facings.values.is_none() {
            let facings = self.facings.in_use(&self.positions);
            for (heading, velocity) in facings.iter_mut().zip(&self.velocities) {
                *heading = velocity.normalize_or(Vec2::X);
            }
        }
        if displacements {
            self.displacements.in_use(&self.positions);
        } else {
            self.displacements.values = None;
        }
    }

    /// Makes every member start its motion afresh, with `words` of state.
    pub(super) fn reset_state(&mut self, words: usize) {
        self.state_words = words;
        self.statuses.values = None;
        self.state = Vec::with_capacity(self.positions.capacity() * words);
        self.state.resize(self.len() * words, 0);
    }
}
