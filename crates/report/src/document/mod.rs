//! A comparison as words and tables of plain text, which each format sets in its own way.

pub(crate) mod numbers;
mod reason;
mod sentence;
mod table;
pub(crate) mod tables;

pub(crate) use sentence::{NOISE_NOTE, findings, references_in_words, without_verdict};
pub(crate) use table::{Row, Table, TableBuilder};
