//! Plain loops, compiled for wider vector instructions too.

/// Declares a function that uses AVX2 or AVX-512 where the processor has them. Only what is inlined
/// into its body gains. The bits are the same either way, as Rust never fuses or reorders arithmetic.
macro_rules! widest {
    (
        $(#[$attribute:meta])*
        fn $name:ident$(<const $lanes:ident: usize>)?($($argument:ident: $type:ty),* $(,)?) $(-> $outcome:ty)? $body:block
    ) => {
        $(#[$attribute])*
        fn $name$(<const $lanes: usize>)?($($argument: $type),*) $(-> $outcome)? {
            #[inline(always)]
            fn body$(<const $lanes: usize>)?($($argument: $type),*) $(-> $outcome)? $body

            // As arguments, the slices are known not to overlap.
            #[inline(never)]
            fn with_baseline$(<const $lanes: usize>)?($($argument: $type),*) $(-> $outcome)? {
                body($($argument),*)
            }

            #[cfg(target_arch = "x86_64")]
            {
                fearless_simd::kernel!(
                    fn with_avx2$(<const $lanes: usize>)?(_level: Avx2, $($argument: $type),*) $(-> $outcome)? {
                        body($($argument),*)
                    }
                );
                fearless_simd::kernel!(
                    fn with_avx512$(<const $lanes: usize>)?(_level: Avx512, $($argument: $type),*) $(-> $outcome)? {
                        body($($argument),*)
                    }
                );
                let level = fearless_simd::Level::new();
                if let Some(level) = level.as_avx512() {
                    return with_avx512(level, $($argument),*);
                } else if let Some(level) = level.as_avx2() {
                    return with_avx2(level, $($argument),*);
                }
            }
            with_baseline($($argument),*)
        }
    };
}
pub(crate) use widest;
