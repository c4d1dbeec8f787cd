//! A results folder, compared and ready to be written in any format.

use std::path::{Path, PathBuf};

use archipel_results::{Folder, FolderRuns};
use archipel_study::Failure;

use crate::compare::compare;
use crate::document::numbers::thousands;
use crate::document::{findings, references_in_words, without_verdict};
use crate::formats::{Format, csv, html, latex, markdown, terminal, text_chart};
use crate::judge::by_axis;
use crate::sources::{Field, Filter, Sources, cut, measure, short_rivals};
use crate::{Comparison, Design, Question, Source};

/// A comparison, and what it was made from.
pub struct Report {
    /// The folder, if the comparison is simply that of all its runs.
    pub results: Option<FolderRuns>,
    /// What it found, with its warnings.
    pub comparison: Comparison,
}

impl Report {
    /// Reads a folder, which may be unfinished. The baseline is the study's first algorithm.
    pub fn read(folder: &Path) -> Result<Self, Failure> {
        Self::of(Sources::of_folder(folder)?, &Question::default())
    }

    /// After [`read`](Self::read), the comparison, and the runs as it has measured them.
    pub fn into_parts(self) -> (Comparison, FolderRuns) {
        (self.comparison, self.results.expect("the comparison is that of all its runs"))
    }

    /// Compares the runs of folders and of other programs. At least one must be a folder.
    pub fn compare(sources: &[Source], question: &Question) -> Result<Self, Failure> {
        Self::of(Sources::read(sources)?, question)
    }

    fn of(mut sources: Sources, question: &Question) -> Result<Self, Failure> {
        let Question { baseline, budget, filters, by, reference } = question;
        let mut warnings = sources.warnings();
        let filter = Filter::new(filters, &sources)?;
        filter.apply(&mut sources);
        let cut = cut(&mut sources, *budget, &mut warnings)?;
        measure(&mut sources, reference.as_deref(), cut.is_some())?;
        warnings.extend(short_rivals(&sources, cut));

        let judge = |design: &Design, runs, chosen: &[_]| match by {
            Some(axis) => by_axis(design, runs, axis, baseline.as_deref()),
            None => compare(design, runs, chosen, baseline.as_deref()),
        };
        let is_whole = sources.is_single() && filters.is_empty();
        let field = (!is_whole).then(|| Field::of(&sources, &filter)).transpose()?;
        let mut comparison = match &field {
            Some(field) => judge(&field.design(), &field.runs, &field.chosen)?,
            None => {
                let FolderRuns { manifest, runs, chosen, .. } = &sources.folders[0].runs;
                let chosen = Vec::from_iter(chosen.iter().flatten().copied().map(Some));
                judge(&Design::of(manifest), runs, &chosen)?
            }
        };
        warnings.extend(field.and_then(|field| field.unshared_warning()));
        comparison.warnings.extend(warnings);
        comparison.conditions.extend(references_in_words(&comparison));
        comparison.conditions.extend(filter.in_words());
        comparison.conditions.extend(cut.map(|count| {
            format!("The runs are judged as they stood after {} evaluations.", thousands(count))
        }));
        let is_plain = is_whole && by.is_none() && budget.is_none() && reference.is_none();
        Ok(Self { results: is_plain.then(|| sources.folders.remove(0).runs), comparison })
    }

    /// The closing sentences, with a line for each algorithm that was set against the baseline.
    pub fn verdict(&self) -> String {
        match &findings(&self.comparison)[..] {
            [] => without_verdict(&self.comparison),
            findings => findings.join("\n"),
        }
    }

    /// The comparison in whole lines. Only the page includes the warnings.
    pub fn render(&mut self, format: Format) -> Result<String, Failure> {
        let Self { results, comparison } = self;
        Ok(match format {
            Format::Table => terminal::render(comparison),
            Format::Csv => csv::render(comparison),
            Format::Markdown => markdown::render(comparison),
            Format::Latex => latex::render(comparison),
            Format::Html => html::render(comparison, results.as_mut())?,
        })
    }

    /// The convergence on the first instance, drawn in text; empty if there is nothing to draw.
    pub fn text_chart(&mut self) -> Result<String, Failure> {
        let Some(results) = &mut self.results else { return Ok(String::new()) };
        text_chart::render(&self.comparison, results)
    }

    /// Writes report.html into the folder, and gives its path.
    pub fn write_page(&mut self) -> Result<PathBuf, Failure> {
        let page = self.render(Format::Html)?;
        let results = self
            .results
            .as_ref()
            .ok_or_else(|| Failure::input("report.html shows one whole folder"))?;
        let folder = Folder::new(&results.folder);
        let path = folder.report();
        folder.replace(&path, page.as_bytes())?;
        Ok(path)
    }
}
