//! The rows that a run, a group of runs or a choice of settings adds to the files.

use std::collections::BTreeMap;
use std::fmt::Write;

use archipel_core::genome::Shape;
use archipel_core::solution::to_json;
use archipel_study::{Failure, Group, Run, Study};

use super::cell::{Cell, cells, end_row};
use super::columns::{self, Features, RunRow, Table};
use super::evaluations;
use super::file::CsvFile;
use super::statistics::Sample;
use crate::format::journal::{LogLines, StoredRun};
use crate::store::{Folder, Store};

/// The cells that all rows of a group share. Each list ends in a comma.
pub(super) struct Heading {
    setting_keys: String,
    /// The same without the label.
    log_keys: String,
    parameters: String,
    shape: Shape,
}

impl Heading {
    pub fn of(group: &Group<'_>) -> Result<Self, Failure> {
        let Group { phase, algorithm, setting, instance, .. } = group;
        let derived = group.assemble()?.derived;
        let value = |name| {
            let value = setting.parameters.get(name).or(derived.get(name));
            value.map(ToString::to_string).unwrap_or_default()
        };
        let (phase, name) = (phase.name(), &algorithm.name);
        Ok(Self {
            setting_keys: cells([phase, name, &setting.id, &setting.label, &instance.name]),
            log_keys: cells([phase, name, &setting.id, &instance.name]),
            parameters: cells(group.study.columns.iter().map(value)),
            shape: instance.problem.describe().shape,
        })
    }

    fn solution(&self, solution: &[f64]) -> Cell<'_> {
        Cell::Quoted(to_json(&self.shape, solution))
    }
}

/// The open files of a study.
pub(super) struct Files {
    pub features: Features,
    pub open: BTreeMap<Table, CsvFile>,
    /// The row being made.
    row: String,
}

impl Files {
    pub fn new(features: Features) -> Self {
        Self { features, open: BTreeMap::new(), row: String::new() }
    }

    /// Adds a file, and writes its header.
    pub fn add(&mut self, table: Table, folder: &Folder, study: &Study) -> Result<(), Failure> {
        self.open.insert(table, CsvFile::create(folder, table.file_name())?);
        self.write_row(table, |row, features| *row += &cells(table.header(features, study)))
    }

    /// Writes a row to a file, if the study has that file.
    fn write_row(
        &mut self,
        table: Table,
        fill: impl FnOnce(&mut String, &Features),
    ) -> Result<(), Failure> {
        let Some(file) = self.open.get_mut(&table) else { return Ok(()) };
        self.row.clear();
        fill(&mut self.row, &self.features);
        end_row(&mut self.row);
        file.write(&self.row)
    }

    pub fn write_run(
        &mut self,
        run: &Run<'_>,
        StoredRun { result, logs, .. }: StoredRun,
        heading: &Heading,
        store: &mut Store,
    ) -> Result<(), Failure> {
        let (id, replicate) = (format!("{},", run.id), run.replicate);
        let subject = RunRow { result, has_target: run.group.instance.stop.target.is_some() };
        self.write_row(Table::Runs, |row, features| {
            let _ = write!(row, "{id}{}{replicate},{},", heading.setting_keys, run.seed);
            columns::append(columns::RUNS, &subject, features, row);
            for place in 0..features.constraint_values {
                Cell::fitness(subject.result.extras.constraints.get(place).copied()).append_to(row);
            }
            *row += &heading.parameters;
            heading.solution(&subject.result.solution).append_to(row);
        })?;
        self.write_row(Table::Timing, |row, features| {
            *row += &id;
            columns::append(columns::TIMING, &subject, features, row);
        })?;
        for member in &subject.result.extras.population {
            self.write_row(Table::Populations, |row, features| {
                *row += &id;
                *row += &cells([&run.group.instance.name]);
                columns::append(columns::POPULATIONS, member, features, row);
                heading.solution(&member.solution).append_to(row);
            })?;
        }
        for point in &subject.result.extras.front {
            self.write_row(Table::Fronts, |row, features| {
                *row += &id;
                point.objectives.iter().for_each(|&value| Cell::Real(value).append_to(row));
                // Another instance of a suite may have more objectives.
                (point.objectives.len()..features.objectives)
                    .for_each(|_| Cell::Empty.append_to(row));
                heading.solution(&point.solution).append_to(row);
            })?;
        }
        if self.features.log.evaluations {
            let description = run.group.instance.problem.describe();
            self.write_log(
                Table::Evaluations,
                &id,
                &logs.evaluations,
                store,
                |line, row, features| {
                    evaluations::append(line, &description, features, row);
                },
            )?;
        }
        let keys = format!("{id}{}{replicate},", heading.log_keys);
        let metrics = &run.group.study.metrics[..];
        for (table, keys, log, metrics) in [
            (Table::History, &keys, &logs.history, metrics),
            (Table::Islands, &keys, &logs.islands, metrics),
            (Table::Migrations, &id, &logs.migrations, &[]),
        ] {
            self.write_log(table, keys, log, store, |line, row, _| {
                append_logged(line, metrics, row)
            })?;
        }
        Ok(())
    }

    /// Writes a row for each line of a log: the keys, and what `fill` makes of the line.
    fn write_log(
        &mut self,
        table: Table,
        keys: &str,
        log: &LogLines,
        store: &mut Store,
        fill: impl Fn(&str, &mut String, &Features),
    ) -> Result<(), Failure> {
        store.read_log(log, |lines| {
            lines.split_terminator('\n').try_for_each(|line| {
                self.write_row(table, |row, features| {
                    *row += keys;
                    fill(line, row, features);
                })
            })
        })
    }

    pub fn write_statistics(
        &mut self,
        sample: &Sample<'_>,
        heading: &Heading,
        store: &mut Store,
    ) -> Result<(), Failure> {
        self.write_row(Table::Summary, |row, features| {
            *row += &heading.setting_keys;
            columns::append(columns::SUMMARY, &sample.summary(), features, row);
            *row += &heading.parameters;
        })?;
        for point in sample.curve(store)? {
            for (table, columns) in [(Table::Curves, columns::CURVES), (Table::Ecdf, columns::ECDF)]
            {
                self.write_row(table, |row, features| {
                    *row += &heading.setting_keys;
                    columns::append(columns, &point, features, row);
                })?;
            }
        }
        Ok(())
    }

    pub fn write_chosen(&mut self, study: &Study, chosen: &[usize]) -> Result<(), Failure> {
        for (algorithm, &index) in study.algorithms.iter().zip(chosen) {
            let setting = &algorithm.settings[index];
            let texts = [&algorithm.name, &setting.id, &setting.label];
            self.write_row(Table::Chosen, |row, _| *row += &cells(texts))?;
        }
        Ok(())
    }
}

/// Appends a log's line. The cells `name=value` that end it go into the columns of the metrics.
fn append_logged(line: &str, metrics: &[&str], row: &mut String) {
    if metrics.is_empty() {
        return row.extend([line, ","]);
    }
    let named = line.split(',').filter_map(|own| own.split_once('='));
    let value = |name: &&str| named.clone().find(|own| own.0 == *name).map_or("", |own| own.1);
    let plain = line.split(',').take_while(|cell| !cell.contains('='));
    plain.chain(metrics.iter().map(value)).for_each(|cell| row.extend([cell, ","]));
}
