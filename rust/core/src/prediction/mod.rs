//! Where a shot will go.
