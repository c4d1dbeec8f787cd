//! Archipel's grid searches: from a study file to a results folder.
