//! The protocol, spoken for a Python function. Python reads and writes the lines, so that Ctrl-C works as usual.

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use super::arguments::value_error;
use super::tile::attempt_from;
use super::turn::PyTurn;
use crate::game::{Decision, Fault, Note, Reason, Turn};
use crate::protocol::{Answer, Bot, BotOptions, Ready, answer};
use crate::text::{count, trimmed};

#[pyclass(frozen, module = "dekabes._native")]
pub struct Speaker {
    ready: Ready,
    choose: Py<PyAny>,
    /// Whether `choose` takes a list of turns.
    takes_batches: bool,
    set_options: Py<PyAny>,
}

#[pymethods]
impl Speaker {
    /// `ready` is that message. `set_options` is called with each change of options, as JSON.
    #[new]
    fn new(ready: &str, choose: Py<PyAny>, takes_batches: bool, set_options: Py<PyAny>) -> PyResult<Self> {
        Ok(Self {
            ready: Ready::parse(ready.as_bytes()).map_err(value_error)?,
            choose,
            takes_batches,
            set_options,
        })
    }

    /// The line that answers this one, or nothing if it needs no answer.
    fn answer<'py>(&self, py: Python<'py>, line: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
        let mut call = Call { speaker: self, py, raised: None };
        let mut reply = Vec::new();
        if !trimmed(line).is_empty() {
            answer(trimmed(line), self.ready.name.as_deref(), &mut call, &mut Vec::new(), &mut reply)
                .map_err(value_error)?;
        }
        call.raised.map_or_else(|| Ok(PyBytes::new(py, &reply)), Err)
    }
}

/// What `choose` returned. A dict may have a `note`, as a reply may.
fn decision_from(value: &Bound<PyAny>) -> PyResult<Decision> {
    let attempt = attempt_from(value)?;
    let Ok(fields) = value.cast::<PyDict>() else { return Ok(attempt.into()) };
    let text = fields.get_item("note")?.filter(|note| !note.is_none()).map(|note| note.str()).transpose()?;
    Ok(Decision { attempt, note: text.and_then(|text| Note::new(&text.to_string_lossy())) })
}

struct Call<'a, 'py> {
    speaker: &'a Speaker,
    py: Python<'py>,
    /// What must end the bot, as `SystemExit` does.
    raised: Option<PyErr>,
}

impl Call<'_, '_> {
    /// An exception forfeits the game, as an error in a script does.
    fn fault_for(&mut self, error: PyErr) -> Fault {
        let fault = Fault::new(Reason::ScriptError, &error);
        if error.is_instance_of::<PyException>(self.py) {
            error.display(self.py);
        } else {
            self.raised = Some(error);
        }
        fault
    }

    fn choose_together(&mut self, turns: &[Turn]) -> PyResult<Vec<Answer>> {
        let given: Vec<PyTurn> = turns.iter().map(|turn| turn.to_owned().into()).collect();
        let moves = self.speaker.choose.bind(self.py).call1((given,))?;
        let moves = moves.try_iter()?.take(turns.len() + 1).collect::<PyResult<Vec<_>>>()?;
        if moves.len() != turns.len() {
            return Err(value_error(format_args!(
                "`choose` must return a move for each of its {}",
                count(turns.len(), "turn")
            )));
        }
        Ok(moves.iter().map(|chosen| decision_from(chosen).map_err(|error| self.fault_for(error))).collect())
    }
}

impl Bot for Call<'_, '_> {
    fn choose(&mut self, turn: &Turn) -> Answer {
        if self.raised.is_some() {
            return Err(Fault::resigned());
        }
        if self.speaker.takes_batches {
            let answers = self.choose_together(std::slice::from_ref(turn));
            return answers.map_err(|error| self.fault_for(error))?.remove(0);
        }
        let chosen = self.speaker.choose.bind(self.py).call1((PyTurn::from(turn.to_owned()),));
        chosen.and_then(|chosen| decision_from(&chosen)).map_err(|error| self.fault_for(error))
    }

    fn choose_each(&mut self, turns: &[Turn]) -> Vec<Answer> {
        if self.speaker.takes_batches {
            match self.choose_together(turns) {
                Ok(answers) => return answers,
                // Its turns are then tried singly, so that only the game at fault is lost.
                Err(error) => drop(self.fault_for(error)),
            }
        }
        turns.iter().map(|turn| self.choose(turn)).collect()
    }

    fn ready(&self) -> Ready {
        self.speaker.ready.clone()
    }

    fn set_options(&mut self, options: &BotOptions) {
        self.raised =
            self.speaker.set_options.call1(self.py, (serde_json::json!(options).to_string(),)).err();
    }
}
