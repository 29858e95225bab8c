use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores poison: a panic elsewhere must not take Stop and the window down with it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
