//! `ShotPredictor` and `ShotPath`.

mod character;
mod drawing;
mod flight;
mod forecast;
mod node;
mod parameters;
mod path;
mod reader;
mod state;
mod survey;
mod tiles;
