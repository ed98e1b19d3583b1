//! The members' data, an array for each kind.

use glam::Vec2;

use super::hits::NO_OVERLAP;
use super::ids::{MemberId, Slots};

/// How one member is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// Red, green, blue and alpha, multiplied with the texture.
    pub color: [f32; 4],
    /// Multiplies the picture's size and the collision radius.
    pub scale: f32,
    /// The frame of the sprite sheet that it starts on.
    pub frame: u16,
}

impl Default for Look {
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
    pub look: Look,
}

/// An array that takes no memory or time until some member differs from the usual value.
#[derive(Debug)]
pub(super) struct Optional<T> {
    pub values: Option<Vec<T>>,
    usual: T,
}

impl<T: Copy + PartialEq> Optional<T> {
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
            targets courses shooters pushes carries headings displacements colors scales frames)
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
    pub(super) targets: Optional<u32>,
    /// See [`Member::heading`](crate::motion::Member::heading).
    pub(super) courses: Optional<Vec2>,
    pub(super) shooters: Optional<u32>,
    /// Velocities that are added to whatever the motion does, and fade.
    pub(super) pushes: Optional<Vec2>,
    /// What rounding took from each one's last move.
    pub(super) carries: Optional<Vec2>,
    /// The way that each last moved, of length 1.
    pub(super) headings: Optional<Vec2>,
    /// Each one's movement in the last tick.
    pub(super) displacements: Optional<Vec2>,
    pub(super) colors: Optional<[f32; 4]>,
    pub(super) scales: Optional<f32>,
    pub(super) frames: Optional<u16>,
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
        let look = Look::default();
        Self {
            positions: Vec::new(),
            velocities: Vec::new(),
            seeds: Vec::new(),
            ids: Vec::new(),
            births: Vec::new(),
            overlaps: Vec::new(),
            targets: Optional::new(0),
            courses: Optional::new(Vec2::ZERO),
            shooters: Optional::new(0),
            pushes: Optional::new(Vec2::ZERO),
            carries: Optional::new(Vec2::ZERO),
            headings: Optional::new(Vec2::X),
            displacements: Optional::new(Vec2::ZERO),
            colors: Optional::new(look.color),
            scales: Optional::new(look.scale),
            frames: Optional::new(look.frame),
            state: Vec::new(),
            state_words: 0,
            slots: Slots::default(),
            largest_scale: look.scale,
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
            self.set_course(index, before);
        }
        if let Some(headings) = &mut self.headings.values {
            headings[index] = velocity.normalize_or(headings[index]);
        }
    }

    /// Says which way a member at rest faces, and sets off under thrust.
    pub fn set_course(&mut self, index: usize, direction: Vec2) {
        self.courses.set(index, direction, &self.positions);
        if let Some(headings) = &mut self.headings.values {
            headings[index] = direction.normalize_or(headings[index]);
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

    pub(super) fn memory_of(&mut self, index: usize) -> &mut [u64] {
        &mut self.state[index * self.state_words..][..self.state_words]
    }

    /// All that can be read of one member.
    #[inline]
    pub fn values(&self, index: usize) -> MemberValues {
        MemberValues {
            position: self.positions[index],
            velocity: self.velocities[index],
            look: self.look(index),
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
    pub fn look(&self, index: usize) -> Look {
        Look {
            color: self.colors.get(index),
            scale: self.scales.get(index),
            frame: self.frames.get(index),
        }
    }

    /// Changes how a member is drawn.
    pub fn set_look(&mut self, index: usize, look: Look) {
        self.colors.set(index, look.color, &self.positions);
        self.scales.set(index, look.scale, &self.positions);
        self.frames.set(index, look.frame, &self.positions);
        self.largest_scale = self.largest_scale.max(look.scale);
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
    pub(super) fn add(&mut self, positions: &[Vec2], velocities: &[Vec2], look: Look, birth: f64) {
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
        each_array!(self.resize(count): targets courses shooters pushes carries displacements colors scales frames);
        if let Some(headings) = &mut self.headings.values {
            headings.extend(
                velocities
                    .iter()
                    .map(|velocity| velocity.normalize_or(Vec2::X)),
            );
        }
        if look != Look::default() {
            (first..count).for_each(|index| self.set_look(index, look));
        }
    }

    /// Keeps or drops the arrays that only drawing needs.
    #[inline]
    pub(super) fn track(&mut self, headings: bool, displacements: bool) {
        if !headings {
            self.headings.values = None;
        } else if self.headings.values.is_none() {
            let headings = self.headings.in_use(&self.positions);
            for (heading, velocity) in headings.iter_mut().zip(&self.velocities) {
                *heading = velocity.normalize_or(Vec2::X);
            }
        }
        if displacements {
            self.displacements.in_use(&self.positions);
        } else {
            self.displacements.values = None;
        }
    }

    /// Makes every member start its motion afresh, with `words` of memory.
    pub(super) fn reset_state(&mut self, words: usize) {
        self.state_words = words;
        self.state = Vec::with_capacity(self.positions.capacity() * words);
        self.state.resize(self.len() * words, 0);
    }
}
