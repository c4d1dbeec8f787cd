//! The progress bar, which only a terminal gets.

use archipel_runner::{Status, Watcher};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::output;

/// The bar counts parts of runs, so that it also moves during a long one.
const PARTS: f64 = 1000.0;
const TEMPLATE: &str = "{prefix:>7} {wide_bar:.cyan/blue} {msg}, {eta} left";

#[derive(Default)]
pub struct Progress {
    bar: Option<(String, ProgressBar)>,
}

impl Watcher for Progress {
    fn status(&mut self, Status { stage, pending, finished, under_way, .. }: Status<'_>) {
        self.bar.take_if(|(shown, _)| shown != stage);
        let (_, bar) = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(TEMPLATE)
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new((pending as f64 * PARTS) as u64).with_style(style);
            (
                stage.to_owned(),
                bar.with_prefix(stage.to_owned()).with_finish(ProgressFinish::AndClear),
            )
        });
        bar.set_position(bar.position().max(((finished as f64 + under_way) * PARTS) as u64));
        bar.set_message(format!("{finished}/{pending} runs"));
    }

    fn warn(&mut self, warning: &str) {
        match &self.bar {
            Some((_, bar)) => bar.suspend(|| output::warn(warning)),
            None => output::warn(warning),
        }
    }
}
