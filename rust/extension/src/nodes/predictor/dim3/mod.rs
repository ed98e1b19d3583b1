//! `ShotPredictor3D` and `ShotPath3D`.

mod bodies;
#[path = "../common/mod.rs"]
mod common;
mod drawing;
mod engine;
mod instances;
mod node;
mod own;
mod pointer;
mod scene_query;
mod shapes;

pub struct Dim3;
