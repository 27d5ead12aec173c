//! Tests of the real binary, by behaviour. They make one test program, which links once.

mod ask;
mod authors;
mod batches;
mod bench;
mod causes;
mod coach;
mod confinement;
mod desk;
mod docs;
#[cfg(feature = "online")]
mod family;
mod faults;
mod fingerprints;
mod folders;
mod handed_in;
mod host;
#[cfg(feature = "online")]
mod hosting;
mod identity;
mod inputs;
#[cfg(feature = "online")]
mod join;
mod knockout;
mod language_model;
mod languages;
mod league;
mod league_upkeep;
#[cfg(feature = "online")]
mod lobby;
mod matches;
#[cfg(feature = "online")]
mod names;
#[cfg(feature = "online")]
mod network;
mod notes;
#[cfg(feature = "online")]
mod online;
mod options;
mod own_times;
mod play;
mod play_position;
mod positions;
mod protocol;
mod released;
mod replay;
#[cfg(feature = "online")]
mod restart;
mod resume;
mod review;
mod sandbox;
mod schema;
mod script_functions;
mod script_hosting;
mod script_imports;
mod script_limits;
mod scripts;
#[cfg(feature = "online")]
mod standing;
mod starting;
mod strategies;
mod support;
mod system;
#[cfg(unix)]
mod terminal;
mod toolkit;
mod tournaments;
mod tune;
mod verdicts;
mod verify;
#[cfg(feature = "online")]
mod watching;
#[cfg(feature = "online")]
mod web;
#[cfg(feature = "online")]
mod web_page;
#[cfg(windows)]
mod windows;
mod zips;
