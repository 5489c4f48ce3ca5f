//! Keeps each answer that is worked out on demand.

use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

pub struct Remembered<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Remembered<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq + Copy, V: Clone> Remembered<K, V> {
    fn known(&self) -> MutexGuard<'_, FxHashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: K) -> Option<V> {
        self.known().get(&key).cloned()
    }

    /// The lock is not held meanwhile, so `work_out` may ask about other keys.
    pub fn get_or(&self, key: K, work_out: impl FnOnce() -> V) -> V {
        self.get(key).unwrap_or_else(|| {
            let answer = work_out();
            self.known().insert(key, answer.clone());
            answer
        })
    }

    /// For an answer that rests on those of other keys, which form no circle. A chain of them can be
    /// too long for recursion, so `work_out` is called only when all of `needs` are known.
    pub fn get_or_settle(
        &self,
        key: K,
        needs: impl Fn(K) -> Vec<K>,
        work_out: impl Fn(K) -> V,
    ) -> V {
        let mut pending = vec![key];
        while let Some(&next) = pending.last() {
            let count = pending.len();
            if self.get(next).is_none() {
                pending.extend(needs(next).into_iter().filter(|&it| self.get(it).is_none()));
            }
            if pending.len() == count {
                self.get_or(next, || work_out(next));
                pending.pop();
            }
        }
        self.get_or(key, || work_out(key))
    }
}
