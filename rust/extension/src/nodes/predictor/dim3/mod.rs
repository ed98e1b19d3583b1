//! `ShotPredictor3D` and `ShotPath3D`.

mod bodies;
mod character;
mod drawing;
mod engine;
mod forecast;
mod node;
mod pointer;
mod shapes;
mod space;
mod survey;
