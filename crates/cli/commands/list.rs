//! `archipel list`.

use archipel_report::columns;
use archipel_study::{Failure, Registry, catalogue};
use console::style;

use super::Exit;
use crate::output;

pub fn execute(registry: &Registry) -> Result<Exit, Failure> {
    let section = |section: catalogue::Section| {
        let mut rows = Vec::new();
        for item in section.items {
            rows.push(vec![format!("  {}", item.name), item.help.to_owned()]);
            rows.extend(
                item.keys
                    .into_iter()
                    .map(|[name, default, help]| vec![format!("    {name} {default}"), help]),
            );
        }
        format!("{}\n{}", style(section.title).bold(), columns(&rows))
    };
    output::print(
        &catalogue::sections(registry).into_iter().map(section).collect::<Vec<_>>().join("\n"),
    )?;
    Ok(Exit::Done)
}
