//! Lists and ranges as the axes of a grid, and `zip`, which steps some together.

use crate::failure::Failure;
use crate::limits::MOST_SETTINGS;
use crate::node::{Data, Node, Table, names};
use crate::schema::{RANGE, leading_key, short_name, without_island};

/// The option taken at an axis, and of how many.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Pick {
    pub option: usize,
    pub options: usize,
}

/// Decides an axis, given its dotted name and its number of options.
type Decide<'a> = &'a mut dyn FnMut(&str, usize) -> usize;

/// An algorithm's table, seen as a grid. It is a tree, as an option may hold axes of its own.
pub(super) struct Grid<'a> {
    table: Node,
    /// Groups of dotted names.
    zips: Vec<Vec<&'a str>>,
}

/// One point of a grid.
pub(super) struct Point {
    /// The table, with one option in the place of each axis.
    pub table: Node,
    /// Each axis met, by its dotted name.
    pub axes: Vec<(String, Pick)>,
    /// The picks that were free, which those that follow a zipped partner are not.
    pub picks: Vec<Pick>,
}

/// One way through the table.
struct Descent<'a> {
    zips: &'a [Vec<&'a str>],
    decide: Decide<'a>,
    /// For each zip, the axis that decided it and its pick.
    zipped: Vec<Option<(String, Pick)>>,
    axes: Vec<(String, Pick)>,
    picks: Vec<Pick>,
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
            if group.items().len() < 2 {
                return Err(form());
            }
            let mut partners = Vec::new();
            for node in group.items() {
                let name = node.text().ok_or_else(form)?;
                check_name(name, node)?;
                let name = short_name(name);
                if name == "preset" {
                    return Err(
                        node.refuse("`preset` cannot be zipped; give each its own algorithm")
                    );
                }
                if zips.iter().flatten().chain(&partners).any(|&other| other == name) {
                    return Err(node.refuse(format!(
                        "`{name}` is zipped twice; put all its partners in one list"
                    )));
                }
                partners.push(name);
            }
            zips.push(partners);
        }
        Ok(Self { table: table.without(&["zip", "exclude"]), zips })
    }

    /// The names under `zip`.
    pub fn zipped(&self) -> impl Iterator<Item = &'a str> {
        self.zips.iter().flatten().copied()
    }

    /// The picks of every point, the last axis changing fastest.
    pub fn all_picks(&self) -> Result<Vec<Vec<Pick>>, Failure> {
        let (mut all, mut picks) = (Vec::new(), Vec::new());
        loop {
            picks = self.point(&picks)?.picks;
            all.push(picks.clone());
            if all.len() > MOST_SETTINGS {
                return Err(self.table.refuse(format!(
                    "the grid is past the limit of {MOST_SETTINGS} settings; \
                     `search.samples` runs a sample of any grid"
                )));
            }
            // As an odometer: the last axis that is not at its end goes on, and later ones restart.
            let Some(axis) = picks.iter().rposition(|pick| pick.option + 1 < pick.options) else {
                return Ok(all);
            };
            picks.truncate(axis + 1);
            picks[axis].option += 1;
        }
    }

    /// The point with these picks, and with first options where they end.
    pub fn point(&self, picks: &[Pick]) -> Result<Point, Failure> {
        let mut picks = picks.iter();
        self.descend(&mut |_, _| picks.next().map_or(0, |pick| pick.option))
    }

    /// The point with the same options as one of another grid, if both have the same axes there.
    /// If not, the error is the name of an axis in which they differ.
    pub fn counterpart(&self, other: &Point) -> Result<Result<Point, String>, Failure> {
        let mut unused = other.axes.clone();
        let point = self.descend(&mut |path, options| {
            let same = unused.iter().position(|(own, pick)| own == path && pick.options == options);
            same.map_or(0, |index| unused.remove(index).1.option)
        })?;
        let missing = |from: &Point, among: &Point| {
            from.axes.iter().find(|axis| !among.axes.contains(axis)).map(|(path, _)| path.clone())
        };
        Ok(missing(&point, other).or_else(|| missing(other, &point)).map_or(Ok(point), Err))
    }

    /// The point that `decide` leads to.
    pub fn descend(&self, decide: Decide<'_>) -> Result<Point, Failure> {
        let (zips, zipped) = (&self.zips, vec![None; self.zips.len()]);
        let mut descent = Descent { zips, decide, zipped, axes: Vec::new(), picks: Vec::new() };
        let table = descent.choose(&self.table, "")?;
        Ok(Point { table, axes: descent.axes, picks: descent.picks })
    }
}

/// An operator's own table is never a range, though the operator may have a `from` or a `to`.
fn is_range(table: &Node, path: &str) -> bool {
    let is_operator = leading_key(without_island(path)).is_some();
    !path.is_empty() && !is_operator && (table.get("from").is_some() || table.get("to").is_some())
}

impl Descent<'_> {
    fn choose(&mut self, node: &Node, path: &str) -> Result<Node, Failure> {
        let within =
            |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
        let data = match &node.data {
            _ if matches!(path, "preset" | "migration.edges") => node.data.clone(),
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
            Data::Table(_) if is_range(node, path) => Data::Step(self.step(node, path)?),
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
        let nested = self.axes.iter().any(|(axis, _)| short_name(axis) == short_name(path));
        let zip = self.zips.iter().position(|group| !nested && group.contains(&short_name(path)));
        let pick = match zip.and_then(|zip| self.zipped[zip].as_ref()) {
            Some((_, pick)) if pick.options == options => *pick,
            Some((leader, pick)) => {
                return Err(axis.refuse(format!(
                    "`zip` needs axes of one length, but `{leader}` has {} values and `{path}` {options}",
                    pick.options
                )));
            }
            None => {
                let pick = Pick { option: (self.decide)(path, options), options };
                self.picks.push(pick);
                if let Some(zip) = zip {
                    self.zipped[zip] = Some((path.to_owned(), pick));
                }
                pick
            }
        };
        self.axes.push((path.to_owned(), pick));
        Ok(pick.option)
    }

    fn step(&mut self, range: &Node, path: &str) -> Result<f64, Failure> {
        range.expect_keys("a range", names(RANGE))?;
        let arguments = range.arguments(&format!("{path}."), RANGE, None)?;
        let (from, to, steps) =
            (arguments.real("from"), arguments.real("to"), arguments.count("steps"));
        let share = self.pick(range, path, steps)? as f64 / (steps - 1) as f64;
        let value = match arguments.word("scale") {
            "log" if from <= 0.0 || to <= 0.0 => {
                return Err(range.refuse("a `log` range needs ends above 0"));
            }
            "log" => from * libm::pow(to / from, share),
            "linear" => from * (1.0 - share) + to * share,
            other => unreachable!("`{other}` is no scale"),
        };
        // Twelve digits, so that a step equals the 0.02 that a list would hold.
        Ok(format!("{value:.11e}").parse().unwrap_or(value))
    }
}
