//! A search's state as the bytes of a checkpoint.

use archipel_core::Error;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) fn save(state: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(state).expect("plain data can be written to memory")
}

pub(crate) fn restore<State: DeserializeOwned>(bytes: &[u8]) -> Result<State, Error> {
    postcard::from_bytes(bytes)
        .map_err(|error| Error::new(format!("the optimizer's checkpoint is damaged: {error}")))
}
