//! JSON for a `<script>` element, written a list item at a time.

use serde::Serialize;

use crate::html::script_json;
use crate::language::tr;
use crate::sys::{Error, Result};

pub struct EmbeddedJson {
    text: String,
    max_megabytes: usize,
}

impl EmbeddedJson {
    pub fn new(max_megabytes: usize) -> Self {
        Self { text: String::new(), max_megabytes }
    }

    /// Adds an item to the list that is open.
    pub fn push(&mut self, item: &impl Serialize) -> Result<()> {
        if !self.text.is_empty() && !self.text.ends_with('[') {
            self.text.push(',');
        }
        self.text.push_str(&script_json(item));
        if self.text.len() > self.max_megabytes * 1_000_000 {
            return Err(Error::Input(tr!("over-page-limit", megabytes = self.max_megabytes)));
        }
        Ok(())
    }

    /// Adds `object` with one more field, a list that takes the items until [`Self::close_list`].
    pub fn open_list_in(&mut self, object: &impl Serialize, field: &str) -> Result<()> {
        self.push(object)?;
        self.text.pop();
        self.text.push_str(&format!(",\"{field}\":["));
        Ok(())
    }

    /// Ends the list, and the object that it is in.
    pub fn close_list(&mut self) {
        self.text += "]}";
    }

    /// Takes back whatever `write` has added if it fails.
    pub fn all_or_nothing<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let length = self.text.len();
        write(self).inspect_err(|_| self.text.truncate(length))
    }

    pub fn into_text(self) -> String {
        self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_item_past_the_limit_is_refused() {
        let mut json = EmbeddedJson::new(1);
        let item = "x".repeat(997);
        (0..1000).for_each(|_| json.push(&item).unwrap());
        assert!(json.push(&item).unwrap_err().to_string().contains("the limit of 1 MB"));
    }
}
