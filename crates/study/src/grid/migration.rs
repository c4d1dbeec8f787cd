//! The table `migration` as flat, checked parameters, without those that cannot matter.

use archipel_core::kinds::Value;

use super::parameters::{Reader, Resolution, expect_one};
use crate::failure::Failure;
use crate::node::{Node, names};
use crate::schema::{self, REPLACE, SEND, TOPOLOGY};

fn policy_keys() -> impl Iterator<Item = &'static str> {
    names(schema::POLICY).chain([SEND.name, REPLACE.name])
}

impl Reader<'_> {
    /// The migration of a whole algorithm.
    pub fn migration(mut self, algorithm: &Node) -> Result<Resolution, Failure> {
        let table = algorithm.section("migration")?;
        let known = [TOPOLOGY.name].into_iter().chain(policy_keys());
        table.expect_keys("`migration`", known.chain(names(schema::MIGRATION)))?;
        expect_one(&table, ["topology", "edges"])?;
        if table.get("edges").is_none() {
            self.read_kind(&table, &TOPOLOGY, None)?;
        }
        self.read_policy(&table)?;
        self.read(&table, "migration.", schema::MIGRATION)?;

        let islands = algorithm.get("island").map_or(&[][..], Node::items);
        let is_only_count = islands.iter().all(|island| island.get("migration").is_none());
        let no_count = is_only_count.then_some(("migration.count", Value::Integer(0)));
        for (name, off) in [(TOPOLOGY.key, "none".into())].into_iter().chain(no_count) {
            if self.all.get(name).is_some_and(|resolved| resolved.value == off) {
                self.all.retain(|other, _| other == name);
            }
        }
        Ok(self.all)
    }

    /// The policy of an island whose table has these `keys`, and is `merged` with the algorithm's.
    pub fn policy(mut self, keys: &Node, merged: &Node) -> Result<Resolution, Failure> {
        keys.section("migration")?.expect_keys("an island's `migration`", policy_keys())?;
        self.read_policy(&merged.section("migration")?)?;
        Ok(self.all)
    }

    fn read_policy(&mut self, table: &Node) -> Result<(), Failure> {
        expect_one(table, ["count", "fraction"])?;
        self.read(table, "migration.", schema::POLICY)?;
        if self.all.contains_key("migration.fraction") {
            self.all.shift_remove("migration.count");
        }
        self.read_kind(table, &SEND, None)?;
        self.read_kind(table, &REPLACE, None)?;
        if table.get("move").is_some_and(|moves| moves.value() == Value::Flag(true)) {
            self.all.retain(|name, _| !name.starts_with(REPLACE.key));
        }
        Ok(())
    }
}
