//! Micro-benchmarks of the inner logic, a module for each area:
//! `cargo bench --bench core -- [FILTER]`.

mod path;
mod prediction;
mod swarm;

fn main() {
    divan::main();
}
