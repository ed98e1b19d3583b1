//! The state that a program keeps for many members.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::TILE;
use crate::math::words::{Mask, Words};

/// One word for each member of a tile.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Row([u32; TILE]);

/// Each member's [`state_words`](super::Program::state_words). They are stored a tile of members at
/// a time, with a row for each word, so a step reads only the words that it needs.
#[derive(Clone, Debug, Default)]
pub struct States {
    rows: Vec<Row>,
    words: usize,
    count: usize,
}

/// Where a member's first word is, among all the words of its store.
#[inline(always)]
fn first_word(words: usize, index: usize) -> usize {
    index / TILE * words * TILE + index % TILE
}

impl States {
    /// For `count` members that are at the start of a program with so many `words`.
    pub fn new(words: usize, count: usize) -> Self {
        Self {
            rows: vec![Row::zeroed(); count.div_ceil(TILE) * words],
            words,
            count,
        }
    }

    /// Makes room for so many `more` members.
    pub fn reserve_exact(&mut self, more: usize) {
        self.rows
            .reserve_exact((self.count + more).div_ceil(TILE) * self.words - self.rows.len());
    }

    /// Adds members at the start of their motion, or drops the last ones.
    #[inline]
    pub fn resize(&mut self, count: usize) {
        self.rows
            .resize(count.div_ceil(TILE) * self.words, Row::zeroed());
        // Lanes past the end are kept at zero.
        if count < self.count && !count.is_multiple_of(TILE) {
            let last = self.rows.len() - self.words;
            self.rows[last..]
                .iter_mut()
                .for_each(|row| row.0[count % TILE..].fill(0));
        }
        self.count = count;
    }

    /// Removes a member, and moves the last into its place.
    #[inline]
    pub fn swap_remove(&mut self, index: usize) {
        self.count -= 1;
        let (words, last) = (self.words, self.count);
        for word in 0..words {
            let from = last / TILE * words + word;
            self.rows[index / TILE * words + word].0[index % TILE] = self.rows[from].0[last % TILE];
            self.rows[from].0[last % TILE] = 0;
        }
        self.rows.truncate(last.div_ceil(TILE) * words);
    }

    /// One member's.
    #[inline]
    pub fn member(&self, index: usize) -> MemberState<'_> {
        MemberState::within(&self.rows, self.words, index)
    }

    /// All the members', to step.
    #[inline]
    pub fn all(&mut self) -> StatesMut<'_> {
        self.slice(0..self.count)
    }

    /// Some members', to step.
    #[inline]
    pub fn slice(&mut self, members: Range<usize>) -> StatesMut<'_> {
        assert!(members.end <= self.count, "the slice ends past the members");
        StatesMut {
            rows: &mut self.rows,
            words: self.words,
            members,
        }
    }
}

/// The state of a run of members. Indices count from the first of them.
pub struct StatesMut<'a> {
    rows: &'a mut [Row],
    words: usize,
    /// Counted from the first lane of `rows`.
    members: Range<usize>,
}

impl StatesMut<'_> {
    /// The same members, for a shorter time.
    #[inline]
    pub fn reborrow(&mut self) -> StatesMut<'_> {
        StatesMut {
            rows: self.rows,
            words: self.words,
            members: self.members.clone(),
        }
    }

    /// Takes away the first `count` members.
    ///
    /// # Panics
    /// Unless the next one's index in the store is a multiple of [`TILE`], or there is none.
    #[inline]
    pub fn split_off(&mut self, count: usize) -> Self {
        let (words, members) = (self.words, self.members.clone());
        let cut = members.start + count;
        assert!(
            cut == members.end || cut < members.end && cut.is_multiple_of(TILE),
            "a tile can't be split"
        );
        let rows = self
            .rows
            .split_off_mut(..cut.div_ceil(TILE) * words)
            .unwrap_or_default();
        self.members = 0..members.end - cut;
        Self {
            rows,
            words,
            members: members.start..cut,
        }
    }

    /// One member's.
    #[inline]
    pub fn member(&self, index: usize) -> MemberState<'_> {
        MemberState::within(self.rows, self.words, self.members.start + index)
    }

    /// Stores `value` from one member's `word` on.
    #[inline]
    pub(super) fn write(&mut self, index: usize, word: usize, value: impl Words) {
        let index = self.members.start + index;
        let rows = &mut self.rows[index / TILE * self.words + word..];
        value.write_if::<TILE>(Mask::ALL, bytemuck::cast_slice_mut(rows), index % TILE);
    }

    /// Calls `visit` for each tile, with its rows, the lanes that these members have in it, and the
    /// index of the first of those.
    #[inline(always)]
    pub(super) fn each_tile(
        &mut self,
        mut visit: impl FnMut(&mut [[u32; TILE]], Range<usize>, usize),
    ) {
        let Range { start, end } = self.members;
        let mut next = start;
        while next < end {
            let (tile, lane) = (next / TILE, next % TILE);
            let lanes = lane..TILE.min(end - tile * TILE);
            let rows = &mut self.rows[tile * self.words..][..self.words];
            let first = next - start;
            next += lanes.len();
            visit(bytemuck::cast_slice_mut(rows), lanes, first);
        }
    }
}

/// One member's state, to read: from a store, or from its own words.
#[derive(Clone, Copy)]
pub struct MemberState<'a> {
    words: &'a [u32],
    stride: usize,
}

impl<'a> MemberState<'a> {
    #[inline]
    fn within(rows: &'a [Row], words: usize, index: usize) -> Self {
        let all: &[u32] = bytemuck::cast_slice(rows);
        Self {
            words: all.get(first_word(words, index)..).unwrap_or_default(),
            stride: TILE,
        }
    }

    #[inline(always)]
    pub(super) fn read<T: Words>(self, word: usize) -> T {
        let mut own = [0; 16];
        for (index, own) in own[..T::COUNT].iter_mut().enumerate() {
            *own = self.words[(word + index) * self.stride];
        }
        T::load(&own)
    }
}

impl<'a> From<&'a [u32]> for MemberState<'a> {
    fn from(words: &'a [u32]) -> Self {
        Self { words, stride: 1 }
    }
}
