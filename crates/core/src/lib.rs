//! Archipel's genomes, operators and one population's generation.
