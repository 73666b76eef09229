//! A second thread for a large log, where there is one to be had. Wasm has none.

use std::sync::Mutex;

/// A smaller log is read in about the time that a thread takes to start.
const WORTH_A_THREAD: u64 = 1 << 20;

pub(crate) fn is_worth_one(log_bytes: u64) -> bool {
    !cfg!(target_family = "wasm") && log_bytes >= WORTH_A_THREAD
}

/// Calls `work` with each item, in any order.
pub(crate) fn each<I: Iterator + Send>(log_bytes: u64, items: I, work: impl Fn(I::Item) + Sync) {
    if !is_worth_one(log_bytes) {
        return items.for_each(work);
    }
    let items = Mutex::new(items);
    let drain = || std::iter::from_fn(|| items.lock().ok()?.next()).for_each(&work);
    std::thread::scope(|scope| {
        // If it cannot be started, this thread does it all.
        _ = std::thread::Builder::new().spawn_scoped(scope, drain);
        drain();
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_item_is_worked_on_once_with_or_without_a_thread() {
        for log_bytes in [0, u64::MAX] {
            let mut visits = [0; 500];
            super::each(log_bytes, visits.iter_mut(), |count| *count += 1);
            assert_eq!(visits, [1; 500]);
        }
    }
}
