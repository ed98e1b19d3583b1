//! Many members in flat arrays.
