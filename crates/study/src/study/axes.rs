//! Lists and ranges as the axes of a grid, and `zip`, which steps some together.

use super::node::{Data, Node, Table, names};
use super::schema::{RANGE, short_name};
use crate::Failure;
use crate::limits::MOST_SETTINGS;

/// The choices that make one point of a grid: the option taken at each axis met, and of how many.
pub(super) type Picks = Vec<(usize, usize)>;

/// An algorithm's table, seen as a grid.
pub(super) struct Grid<'a> {
    table: &'a Node,
    /// Groups of dotted names.
    zips: Vec<Vec<&'a str>>,
}

/// One point of a grid: a table without axes, and the dotted names of the axes met.
pub(super) struct Point {
    pub table: Node,
    pub axes: Vec<String>,
}

/// A descent through the table that follows the picks, and takes first options where they end.
struct Descent<'a> {
    zips: &'a [Vec<&'a str>],
    picks: &'a mut Picks,
    used: usize,
    /// For each zip, the axis that decided it and its pick.
    zipped: Vec<Option<(String, (usize, usize))>>,
    axes: Vec<String>,
}

impl<'a> Grid<'a> {
    /// `check_name` refuses a name in `zip` that no algorithm could have.
    pub fn new(
        table: &'a Node,
        check_name: impl Fn(&str, &Node) -> Result<(), Failure>,
    ) -> Result<Self, Failure> {
        let mut zips: Vec<Vec<&str>> = Vec::new();
        for group in table.get("zip").map_or(&[][..], Node::items) {
            let form = || {
                group.refuse(
                    "`zip` takes lists of two names or more: [[\"islands\", \"population\"]]",
                )
            };
            zips.push(Vec::new());
            for node in Some(group.items()).filter(|names| names.len() > 1).ok_or_else(form)? {
                let name = node.text().ok_or_else(form)?;
                check_name(name, node)?;
                let name = short_name(name);
                if name == "preset" {
                    return Err(
                        node.refuse("`preset` cannot be zipped; give each its own algorithm")
                    );
                }
                if zips.iter().flatten().any(|&other| other == name) {
                    return Err(node.refuse(format!(
                        "`{name}` is zipped twice; put all its partners in one list"
                    )));
                }
                zips.last_mut().into_iter().for_each(|group| group.push(name));
            }
        }
        Ok(Self { table, zips })
    }

    /// The names under `zip`.
    pub fn zipped(&self) -> impl Iterator<Item = &'a str> {
        self.zips.iter().flatten().copied()
    }

    /// The picks of every point, the last axis changing fastest.
    pub fn points(&self) -> Result<Vec<Picks>, Failure> {
        let (mut all, mut picks) = (Vec::new(), Picks::new());
        loop {
            self.point(&mut picks)?;
            all.push(picks.clone());
            if all.len() > MOST_SETTINGS {
                return Err(self
                    .table
                    .refuse(format!("the grid is past the limit of {MOST_SETTINGS} settings")));
            }
            while picks.pop_if(|(option, options)| *option + 1 == *options).is_some() {}
            let Some((option, _)) = picks.last_mut() else { return Ok(all) };
            *option += 1;
        }
    }

    pub fn point(&self, picks: &mut Picks) -> Result<Point, Failure> {
        let mut descent = Descent {
            zips: &self.zips,
            picks,
            used: 0,
            zipped: vec![None; self.zips.len()],
            axes: Vec::new(),
        };
        Ok(Point { table: descent.choose(self.table, "")?, axes: descent.axes })
    }
}

impl Descent<'_> {
    fn choose(&mut self, node: &Node, path: &str) -> Result<Node, Failure> {
        let within =
            |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
        let data = match &node.data {
            _ if matches!(path, "zip" | "exclude" | "preset" | "migration.edges") => {
                node.data.clone()
            }
            Data::List(overrides) if path == "island" => {
                let chosen = overrides
                    .iter()
                    .enumerate()
                    .map(|(index, keys)| self.choose(keys, &within(&index.to_string())));
                Data::List(chosen.collect::<Result<_, _>>()?)
            }
            Data::List(options) => {
                let option = &options[self.pick(node, path, options.len())?];
                return Ok(Node { shared: node.shared, ..self.choose(option, path)? });
            }
            Data::Table(table)
                if !path.is_empty() && (table.contains_key("from") || table.contains_key("to")) =>
            {
                Data::Step(self.step(node, path)?)
            }
            Data::Table(table) => {
                let chosen = table
                    .iter()
                    .map(|(key, entry)| Ok((key.clone(), self.choose(entry, &within(key))?)));
                Data::Table(chosen.collect::<Result<Table, Failure>>()?)
            }
            other => other.clone(),
        };
        Ok(node.with(data))
    }

    fn pick(&mut self, axis: &Node, path: &str, options: usize) -> Result<usize, Failure> {
        if options == 0 {
            return Err(
                axis.refuse(format!("the list for `{path}` is empty, which leaves nothing to run"))
            );
        }
        // An axis within an axis, such as a range in a list, is not zipped again.
        let nested = self.axes.iter().any(|axis| short_name(axis) == short_name(path));
        self.axes.push(path.to_owned());
        let zip = self.zips.iter().position(|group| !nested && group.contains(&short_name(path)));
        if let Some((leader, (option, length))) = zip.and_then(|zip| self.zipped[zip].as_ref()) {
            let unequal = format!(
                "`zip` needs axes of one length, but `{leader}` has {length} values and `{path}` {options}"
            );
            return if *length == options { Ok(*option) } else { Err(axis.refuse(unequal)) };
        }
        if self.used == self.picks.len() {
            self.picks.push((0, options));
        }
        let pick = self.picks[self.used];
        self.used += 1;
        zip.into_iter().for_each(|zip| self.zipped[zip] = Some((path.to_owned(), pick)));
        Ok(pick.0)
    }

    fn step(&mut self, range: &Node, path: &str) -> Result<f64, Failure> {
        range.expect_keys("a range", &names(RANGE).collect::<Vec<_>>())?;
        let arguments = range.arguments(&format!("{path}."), RANGE, None)?;
        let (from, to, steps) =
            (arguments.real("from"), arguments.real("to"), arguments.count("steps"));
        let share = self.pick(range, path, steps)? as f64 / (steps - 1) as f64;
        let value = match arguments.word("scale") {
            "log" if from <= 0.0 || to <= 0.0 => {
                return Err(range.refuse("a `log` range needs ends above 0"));
            }
            "log" => from * libm::pow(to / from, share),
            _ => from * (1.0 - share) + to * share,
        };
        // Twelve digits, so that a step equals the 0.02 that a list would hold.
        Ok(format!("{value:.11e}").parse().unwrap_or(value))
    }
}
