//! `ShotPredictor3D` and `ShotPath3D`.

mod bodies;
mod character;
mod dimension;
mod drawing;
mod engine;
mod node;
mod pointer;
mod scene_query;
mod shapes;

pub use dimension::Dim3;
