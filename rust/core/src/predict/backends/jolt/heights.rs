//! Jolt keeps a square height map in a few bits a sample, which tilts its triangles enough to turn
//! a bounce. Imitates Jolt 5.4.0's `Collision/Shape/HeightFieldShape.cpp`.

/// The steps between a map's lowest and highest sample, in which each block's range is kept.
const RANGE_STEPS: f32 = 65534.0;

/// The `heights` of a map with rows of `width`, as Jolt has them with `bits` for each.
pub fn heights_in_jolt(heights: &[f32], width: usize, bits: u32) -> Vec<f32> {
    if width < 4 || heights.len() != width * width {
        return heights.to_vec();
    }
    // The steps within a block's range.
    let sample_steps = ((1u32 << bits) - 1) as f32;
    let range = |(low, high): (f32, f32), height: f32| (low.min(height), high.max(height));
    let (lowest, highest) = heights.iter().copied().fold((f32::MAX, f32::MIN), range);
    let scale = RANGE_STEPS / (highest - lowest).max(1e-6);
    let step_of = |height: f32| ((height - lowest) * scale).floor().min(RANGE_STEPS - 1.0);
    // Blocks are two samples square and counted from the last row. A range takes in the next too.
    let block = |at: usize| (at & !1)..width.min((at & !1) + 3);
    let stored = |(index, &height): (usize, &f32)| {
        let rows = block(width - 1 - index / width).map(|row| (width - 1 - row) * width);
        let samples = rows.flat_map(|row| block(index % width).map(move |x| heights[row + x]));
        let (low, high) = samples.fold((f32::MAX, f32::MIN), range);
        let floor = lowest + (step_of(low) - 0.5 / sample_steps) / scale;
        let unit = (step_of(high) + 1.0 - step_of(low)) / scale / sample_steps;
        floor
            + (((height - floor) / unit)
                .floor()
                .clamp(0.0, sample_steps - 1.0)
                + 0.5)
                * unit
    };
    heights.iter().enumerate().map(stored).collect()
}
