//! Peak memory of long runs, with the log streamed through a pipe.

use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::Row;
use crate::sys::{Error, Result};

const MOST_GROWTH: f64 = 1.1;
const MOST_MEGABYTES: f64 = 50.0;

pub fn rows() -> Result<Vec<Result<Row, String>>> {
    if !crate::sys::CAN_MEASURE_MEMORY {
        return Ok(vec![Err("peak memory: it can be read only on Linux".to_owned())]);
    }
    let all = |games: &str| -> Result<[f64; 3]> {
        let peaks = |reader| peaks(games, reader).map_err(|cause| Error::host("measure a run", &cause));
        let ([writer, verify], [_, report]) = (peaks("verify")?, peaks("report")?);
        crate::sys::interrupt::check().map(|()| [writer, verify, report])
    };
    let (short, long) = (all("100000")?, all("1000000")?);
    let row = |(index, name): (usize, &'static str)| {
        let (value, baseline) = (long[index], short[index]);
        let ratio = value / baseline;
        let met = ratio <= MOST_GROWTH && value < MOST_MEGABYTES;
        Ok(Row { name, unit: "MB", value, baseline, ratio, spread: [ratio; 2], target: MOST_GROWTH, met })
    };
    Ok(["memory of match", "memory of verify", "memory of report"].into_iter().enumerate().map(row).collect())
}

/// In megabytes: of `match`, and of the command that reads its log.
fn peaks(games: &str, reader: &str) -> io::Result<[f64; 2]> {
    let (dekabes, first) = crate::sys::own_binary::words()?;
    let (from_match, to_reader) = io::pipe()?;
    let arguments = ["match", "random", "random", "--seed", "1", "--log", "-", "--games", games];
    let writer = Command::new(&dekabes)
        .args(&first)
        .args(arguments)
        .stdout(to_reader)
        .stderr(Stdio::null())
        .spawn()?;
    let reader = Command::new(&dekabes)
        .args(&first)
        .args([reader, "-"])
        .stdin(from_match)
        .stdout(Stdio::null())
        .spawn()?;
    let (mut processes, mut peaks) = ([writer, reader], [0.0; 2]);
    while processes[1].try_wait()?.is_none() {
        for (process, peak) in processes.iter().zip(&mut peaks) {
            *peak = crate::sys::peak_memory(process.id()).map_or(*peak, |bytes| bytes as f64 / 1e6);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    let is_whole = processes[0].wait()?.success() && processes[1].wait()?.success();
    if is_whole { Ok(peaks) } else { Err(io::Error::other("it did not finish")) }
}
