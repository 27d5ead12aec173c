//! Where a run's summary goes, and in which forms.

use std::path::{Path, PathBuf};

use super::output;
use crate::arena::Summary;
use crate::arena::standings::CSV_HEADER;
use crate::html::PAGE_MARK;
use crate::sys::{Error, Result, is_same_file, shown_path};
use crate::transcript::Log;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct ResultFlags {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write the standings for a spreadsheet
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,
    /// Start the CSV with a byte-order mark, which Excel needs to read accented names
    #[arg(long, requires = "csv")]
    csv_bom: bool,
    /// Write the standings as a page with a chart
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    html: Option<PathBuf>,
}

pub struct ResultOutputs {
    json: bool,
    csv: Option<Log>,
    csv_start: &'static str,
    html: Option<Log>,
    is_stdout_taken: bool,
}

impl ResultFlags {
    pub fn files(&self) -> Vec<PathBuf> {
        self.csv.iter().chain(&self.html).cloned().collect()
    }

    /// Opens the files now, so that a bad path is not found out after the games.
    pub fn claim(&self, inputs: &[PathBuf], force: bool, is_log_on_stdout: bool) -> Result<ResultOutputs> {
        let on_stdout = [&self.csv, &self.html]
            .into_iter()
            .filter(|path| path.as_deref() == Some(Path::new("-")))
            .count();
        if on_stdout > 0 && on_stdout + usize::from(is_log_on_stdout) + usize::from(self.json) > 1 {
            return Err(Error::input(
                "only one of --log, --json, --csv and --html can use stdout; name a file",
            ));
        }
        let claim = |path: &Option<PathBuf>, mark| {
            path.as_deref().map(|path| output::claim_file(path, mark, force, inputs)).transpose()
        };
        let csv = claim(&self.csv, CSV_HEADER)?;
        if let Some((path, _)) =
            self.csv.as_ref().zip(self.html.as_ref()).filter(|(csv, html)| is_same_file(csv, html))
        {
            return Err(Error::Input(format!(
                "--csv and --html both name {}; give each its own file",
                shown_path(path)
            )));
        }
        let (html, csv_start) = (claim(&self.html, PAGE_MARK)?, if self.csv_bom { "\u{feff}" } else { "" });
        Ok(ResultOutputs {
            json: self.json,
            csv,
            csv_start,
            html,
            is_stdout_taken: is_log_on_stdout || on_stdout > 0,
        })
    }
}

impl ResultOutputs {
    pub fn publish(self, summary: &Summary) -> Result<()> {
        let text = if self.json { output::json_line(&summary.json()) } else { summary.text() };
        summary.warning_sentences().iter().filter(|_| self.json).for_each(output::warn);
        let printed = if self.is_stdout_taken {
            output::note(text.trim_end());
            Ok(())
        } else {
            output::print(text)
        };
        self.csv
            .map_or(Ok(()), |mut file| file.append([self.csv_start, &summary.csv()].concat().as_bytes()))?;
        self.html.map_or(Ok(()), |mut file| file.append(summary.html().as_bytes()))?;
        printed
    }
}
