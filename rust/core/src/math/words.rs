//! Values as rows of 32-bit words, with a lane in each row for each member.
//!
//! A loop over the lanes of such rows compiles to vector instructions, whatever the value's type.

use std::marker::PhantomData;

use glam::Vec2;

/// Whether to write a lane: every bit set, or none.
///
/// One that comes from memory hides from the compiler that it is a condition. Otherwise a vector loop
/// gets masked stores, which on AMD's processors take a dozen times as long as a blend and a store.
#[derive(Clone, Copy)]
pub struct Mask(u32);

impl Mask {
    pub const ALL: Self = Self(u32::MAX);
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn and(self, condition: bool) -> Self {
        Self(self.0 & u32::from(condition).wrapping_neg())
    }

    #[inline(always)]
    pub fn is_set(self) -> bool {
        (self.0 as i32) < 0
    }
}

/// A value that is stored as [`COUNT`](Self::COUNT) words.
pub trait Words: Copy {
    const COUNT: usize;

    fn read<const N: usize>(rows: &[[u32; N]], lane: usize) -> Self;

    fn write_if<const N: usize>(self, mask: Mask, rows: &mut [[u32; N]], lane: usize);

    /// From the start of one member's own words.
    #[inline(always)]
    fn load(words: &[u32]) -> Self {
        Self::read::<1>(words.as_chunks().0, 0)
    }

    #[inline(always)]
    fn store(self, words: &mut [u32]) {
        self.write_if::<1>(Mask::ALL, words.as_chunks_mut().0, 0);
    }
}

macro_rules! one_word {
    ($($type:ty: $from:expr, $to:expr;)*) => {$(
        impl Words for $type {
            const COUNT: usize = 1;

            #[inline(always)]
            fn read<const N: usize>(rows: &[[u32; N]], lane: usize) -> Self {
                $from(rows[0][lane])
            }

            #[inline(always)]
            fn write_if<const N: usize>(self, mask: Mask, rows: &mut [[u32; N]], lane: usize) {
                let (word, new) = (&mut rows[0][lane], $to(self));
                if N > 1 {
                    *word ^= (*word ^ new) & mask.0;
                } else if mask.is_set() {
                    *word = new;
                }
            }
        }
    )*};
}
one_word! {
    u32: std::convert::identity, std::convert::identity;
    Mask: Mask, |mask: Mask| mask.0;
    f32: f32::from_bits, f32::to_bits;
    bool: |word| (word as i32) < 0, |flag| u32::from(flag).wrapping_neg();
}

impl Words for () {
    const COUNT: usize = 0;

    #[inline(always)]
    fn read<const N: usize>(_: &[[u32; N]], _: usize) {}

    #[inline(always)]
    fn write_if<const N: usize>(self, _: Mask, _: &mut [[u32; N]], _: usize) {}
}

/// Implements [`Words`] for a struct, from all its fields in the order that they are stored.
macro_rules! impl_words {
    ($type:ty { $($field:ident: $part:ty),+ $(,)? }) => {
        #[allow(unused_assignments, reason = "no field follows the last")]
        impl $crate::math::words::Words for $type {
            const COUNT: usize = 0 $(+ <$part as $crate::math::words::Words>::COUNT)+;

            #[inline(always)]
            fn read<const N: usize>(mut rows: &[[u32; N]], lane: usize) -> Self {
                use $crate::math::words::Words;
                $(
                    let $field = <$part as Words>::read(rows, lane);
                    rows = &rows[<$part as Words>::COUNT..];
                )+
                Self { $($field),+ }
            }

            #[inline(always)]
            fn write_if<const N: usize>(self, mask: $crate::math::words::Mask, mut rows: &mut [[u32; N]], lane: usize) {
                use $crate::math::words::Words;
                $(
                    Words::write_if(self.$field, mask, rows, lane);
                    rows = &mut rows[<$part as Words>::COUNT..];
                )+
            }
        }
    };
}
pub(crate) use impl_words;

/// Declares a struct that is [`Words`].
macro_rules! words {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$note:meta])* $shown:vis $field:ident: $part:ty),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        $visibility struct $name {
            $($(#[$note])* $shown $field: $part),+
        }

        $crate::math::words::impl_words!($name { $($field: $part),+ });
    };
}
pub(crate) use words;

impl_words!(Vec2 { x: f32, y: f32 });

/// `N` values of a type that takes `WORDS` words.
pub struct Column<T, const WORDS: usize, const N: usize> {
    pub rows: [[u32; N]; WORDS],
    value: PhantomData<T>,
}

impl<T: Words, const WORDS: usize, const N: usize> Column<T, WORDS, N> {
    pub const ZERO: Self = {
        assert!(T::COUNT == WORDS);
        Self {
            rows: [[0; N]; WORDS],
            value: PhantomData,
        }
    };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> T {
        T::read(&self.rows, lane)
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, value: T) {
        self.set_if(Mask::ALL, lane, value);
    }

    #[inline(always)]
    pub fn set_if(&mut self, mask: Mask, lane: usize, value: T) {
        value.write_if(mask, &mut self.rows, lane);
    }
}
