//! Rectangles of cells or of blocks.

use std::collections::HashSet;

use glam::IVec2;

/// From `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct CellRect {
    pub first: IVec2,
    pub last: IVec2,
}

impl CellRect {
    pub fn at(place: IVec2) -> Self {
        Self {
            first: place,
            last: place,
        }
    }

    pub fn size(self) -> IVec2 {
        (self.last - self.first + 1).max(IVec2::ZERO)
    }

    pub fn count(self) -> i64 {
        self.size().as_i64vec2().element_product()
    }

    pub fn contains(self, other: Self) -> bool {
        (self.first.cmple(other.first) & other.last.cmple(self.last)).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            first: self.first.max(other.first),
            last: self.last.min(other.last),
        }
    }

    /// The same ground, in units that are `factor` times smaller.
    pub fn finer(self, factor: i32) -> Self {
        Self {
            first: self.first * factor,
            last: (self.last + 1) * factor - 1,
        }
    }

    /// What it overlaps, in units that are `factor` times larger.
    pub fn coarser(self, factor: i32) -> Self {
        let [first, last] = [self.first, self.last].map(|end| end.div_euclid(IVec2::splat(factor)));
        Self { first, last }
    }

    /// Cut across its longer side.
    pub fn halves(self) -> [Self; 2] {
        let (axis, mut halves) = (self.size().max_position(), [self; 2]);
        halves[1].first[axis] += self.size()[axis] / 2;
        halves[0].last[axis] = halves[1].first[axis] - 1;
        halves
    }

    pub fn places(self) -> impl Iterator<Item = IVec2> {
        (self.first.x..=self.last.x)
            .flat_map(move |x| (self.first.y..=self.last.y).map(move |y| IVec2::new(x, y)))
    }
}

/// The areas in which every body has been found.
#[derive(Default)]
pub(super) struct SearchedRects {
    areas: HashSet<CellRect>,
    /// The latest large one, so that a swarm that spreads has only its new edge searched.
    large: Option<CellRect>,
}

impl SearchedRects {
    const LARGE: i64 = 16;
    const MOST_AREAS: usize = 1 << 16;

    pub fn covers(&self, area: CellRect) -> bool {
        self.is_in_large(area) || self.areas.contains(&area)
    }

    pub fn is_in_large(&self, area: CellRect) -> bool {
        self.large.is_some_and(|large| large.contains(area))
    }

    pub fn insert(&mut self, area: CellRect) {
        if self.areas.len() == Self::MOST_AREAS {
            self.areas.clear();
        }
        self.areas.insert(area);
        if area.count() > Self::LARGE {
            self.large = Some(area);
        }
    }

    pub fn clear(&mut self) {
        self.areas.clear();
        self.large = None;
    }
}
