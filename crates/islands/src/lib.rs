//! Archipel's island model: topologies, migration and stop rules.
