//! Tests of the real binary, by behaviour. They make one test program, which links once.

mod docs;
mod inputs;
mod matches;
mod protocol;
mod scripts;
mod support;
mod verify;
