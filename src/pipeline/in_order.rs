//! Producing pieces on many threads and consuming them in order, with only a few in memory at a time.
//!
//! No thread ever waits: whichever finishes the piece that is due consumes it, along with any that are ready after
//! it, and starts one new piece for each. So calls can nest and run side by side in one pool.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Error, Result};

const PIECES_PER_THREAD: usize = 4;

/// Calls `consume(i, produce(i)?)` for each `i` below `count`, in that order, up to the first error.
pub fn in_order<T: Send>(
    count: usize,
    produce: impl Fn(usize) -> Result<T> + Sync,
    mut consume: impl FnMut(usize, T) -> Result<()> + Send,
) -> Result<()> {
    let state = QueueState { ready: BTreeMap::new(), due: 0, consume: Some(&mut consume), failure: None };
    let line = Queue { count, claimed: AtomicUsize::new(0), produce: &produce, state: Mutex::new(state) };
    rayon::scope(|scope| {
        for _ in 0..count.min(PIECES_PER_THREAD * rayon::current_num_threads()) {
            scope.spawn(|scope| line.advance(scope));
        }
    });
    line.state().failure.take().map_or(Ok(()), Err)
}

type Consume<'a, T> = &'a mut (dyn FnMut(usize, T) -> Result<()> + Send);

struct Queue<'a, T> {
    count: usize,
    claimed: AtomicUsize,
    produce: &'a (dyn Fn(usize) -> Result<T> + Sync),
    state: Mutex<QueueState<'a, T>>,
}

struct QueueState<'a, T> {
    ready: BTreeMap<usize, Result<T>>,
    due: usize,
    /// Taken while a thread is consuming, and for good after a failure.
    consume: Option<Consume<'a, T>>,
    failure: Option<Error>,
}

impl<'a, T: Send> Queue<'a, T> {
    fn advance<'s>(&'s self, scope: &rayon::Scope<'s>) {
        let index = self.claimed.fetch_add(1, Ordering::Relaxed);
        if index >= self.count {
            return;
        }
        let piece = (self.produce)(index);
        let mut state = self.state();
        state.ready.insert(index, piece);
        let Some(consume) = state.consume.take() else { return };
        loop {
            let due = state.due;
            let Some(piece) = state.ready.remove(&due) else { break };
            drop(state);
            if let Err(error) = piece.and_then(|piece| consume(due, piece)) {
                self.claimed.store(self.count, Ordering::Relaxed);
                self.state().failure = Some(error);
                return;
            }
            scope.spawn(|scope| self.advance(scope));
            state = self.state();
            state.due += 1;
        }
        state.consume = Some(consume);
    }

    fn state(&self) -> MutexGuard<'_, QueueState<'a, T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
    }

    #[test]
    fn nested_pieces_arrive_in_order_and_few_are_ahead() {
        for threads in [1, 2, 5] {
            let (consumed, mut seen) = (AtomicUsize::new(0), Vec::new());
            let produce = |outer| {
                assert!(outer < consumed.load(Ordering::SeqCst) + PIECES_PER_THREAD * threads);
                let mut inner = Vec::new();
                let collect = |_, number| {
                    inner.push(number);
                    Ok(())
                };
                in_order(10, |index| Ok(outer * 10 + index), collect)?;
                Ok(inner)
            };
            let consume = |_, inner: Vec<usize>| {
                consumed.fetch_add(1, Ordering::SeqCst);
                seen.extend(inner);
                Ok(())
            };
            on_threads(threads, || in_order(300, produce, consume)).unwrap();
            assert_eq!(seen, Vec::from_iter(0..3000));
        }
    }

    #[test]
    fn the_first_error_in_order_wins() {
        let produce = |index| if index >= 50 { Err(Error::refused(format!("piece {index}"))) } else { Ok(()) };
        let error = on_threads(4, || in_order(1000, produce, |_, ()| Ok(()))).unwrap_err();
        assert_eq!(error.message(), "piece 50");
    }
}
