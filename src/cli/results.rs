//! Where a run's summary goes, and in which forms.

use std::path::{Path, PathBuf};

use super::output;
use crate::arena::Summary;
use crate::arena::standings::csv_headers;
use crate::html::PAGE_MARK;
use crate::sys::{Error, Result, is_same_file, shown_path};
use crate::text::BYTE_ORDER_MARK;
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
    /// Write the standings as a page with a chart
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    html: Option<PathBuf>,
}

pub struct ResultOutputs {
    json: bool,
    csv: Option<Log>,
    html: Option<Log>,
    is_csv_a_file: bool,
    is_stdout_taken: bool,
}

impl ResultFlags {
    pub fn files(&self) -> Vec<PathBuf> {
        self.csv.iter().chain(&self.html).cloned().collect()
    }

    /// Opens the files now, so that a bad path is not found out after the games.
    pub fn claim(&self, inputs: &[PathBuf], force: bool, is_log_on_stdout: bool) -> Result<ResultOutputs> {
        let is_csv_on_stdout = self.csv.as_deref() == Some(Path::new("-"));
        let is_page_on_stdout = self.html.as_deref() == Some(Path::new("-"));
        let on_stdout = [is_log_on_stdout, self.json, is_csv_on_stdout, is_page_on_stdout];
        if (is_csv_on_stdout || is_page_on_stdout) && on_stdout.iter().filter(|&&is_on| is_on).count() > 1 {
            return Err(Error::input(
                "only one of --log, --json, --csv and --html can use stdout; name a file",
            ));
        }
        let claim = |path: &Option<PathBuf>, first_line: &str| {
            path.as_deref().map(|path| output::claim_file(path, first_line, force, inputs)).transpose()
        };
        let [usual, of_knockout] = &csv_headers();
        let is_of_knockout = self.csv.as_deref().is_some_and(|path| output::starts_with(path, of_knockout));
        let csv = claim(&self.csv, if is_of_knockout { of_knockout } else { usual })?;
        if let (Some(csv), Some(html)) = (&self.csv, &self.html)
            && is_same_file(csv, html)
        {
            return Err(Error::Input(format!(
                "--csv and --html both name {}; give each its own file",
                shown_path(csv)
            )));
        }
        Ok(ResultOutputs {
            json: self.json,
            csv,
            html: claim(&self.html, PAGE_MARK)?,
            is_csv_a_file: !is_csv_on_stdout && self.csv.as_deref().is_some_and(Path::is_file),
            is_stdout_taken: is_log_on_stdout || is_csv_on_stdout || is_page_on_stdout,
        })
    }
}

impl ResultOutputs {
    /// The files are written even if stdout is closed.
    pub fn publish(self, summary: &Summary) -> Result<()> {
        let text = if self.json {
            summary.warning_sentences().iter().for_each(output::warn);
            output::json_line(&summary.json())
        } else {
            summary.text()
        };
        let printed = output::print_unless_taken(&text, self.is_stdout_taken);
        if let Some(mut file) = self.csv {
            // Excel needs the mark to read accented names, and a program that reads a pipe would trip on it.
            let mark = if self.is_csv_a_file { BYTE_ORDER_MARK } else { "" };
            file.append(format!("{mark}{}", summary.csv()).as_bytes())?;
        }
        if let Some(mut file) = self.html {
            file.append(summary.html().as_bytes())?;
        }
        printed
    }
}
