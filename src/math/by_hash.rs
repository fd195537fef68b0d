//! A map that spends no time on hashing.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

use super::random::hash_bytes;

/// A map whose keys are hashes already.
pub type ByHash<T> = HashMap<u64, T, BuildHasherDefault<KeyAsHash>>;

#[derive(Default)]
pub struct KeyAsHash(u64);

impl Hasher for KeyAsHash {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = hash_bytes(bytes);
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}
