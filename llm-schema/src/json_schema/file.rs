//! The test helper for a committed schema file.

use std::path::Path;
use std::{env, fs};

use crate::runtime::Schema;

const UPDATE: &str = "LLM_SCHEMA_UPDATE";

impl Schema {
    /// For a test: compares the schema with a committed JSON Schema file. With the environment
    /// variable `LLM_SCHEMA_UPDATE=1`, writes the file instead.
    ///
    /// ```no_run
    /// # use llm_schema::LlmSchema;
    /// # #[derive(LlmSchema)] struct CityData { gdp: f64 }
    /// CityData::llm_schema().assert_matches_file("schemas/city_data.json");
    /// ```
    ///
    /// # Panics
    ///
    /// The two differ, in which case the message lists the [changes](Self::diff); or the file
    /// cannot be read or written.
    #[track_caller]
    pub fn assert_matches_file(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let outcome = if env::var_os(UPDATE).is_some_and(|value| value == "1") {
            self.write(path)
        } else {
            self.compare(path)
        };
        if let Err(message) = outcome {
            panic!("{}: {message}", path.display());
        }
    }

    fn write(&self, path: &Path) -> Result<(), String> {
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(path, format!("{:#}\n", self.json_schema())));
        written.map_err(|error| format!("cannot write the file: {error}"))
    }

    fn compare(&self, path: &Path) -> Result<(), String> {
        let text = fs::read_to_string(path)
            .map_err(|error| format!("{error}\nrun with {UPDATE}=1 to write the file"))?;
        let committed = Self::from_json_schema(text).map_err(|error| error.to_string())?;
        let changes: Vec<_> = committed.diff(self).iter().map(|change| format!("  {change}\n")).collect();
        match changes.is_empty() {
            true => Ok(()),
            false => Err(format!(
                "the schema has changed\n{}if that is intended, run with {UPDATE}=1 to update the file",
                changes.concat()
            )),
        }
    }
}
