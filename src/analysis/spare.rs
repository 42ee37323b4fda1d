//! Buffers that pass from one class to the next on a thread, since most classes are too small to earn their own.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::thread::LocalKey;

type Home<T> = &'static LocalKey<Cell<Option<Box<T>>>>;

/// The thread's spare `T`, or a new one if that is in use. It goes back when it is dropped.
pub struct Spare<T: 'static> {
    value: Option<Box<T>>,
    home: Home<T>,
}

impl<T: Default> Spare<T> {
    pub fn take(home: Home<T>) -> Self {
        Self { value: Some(home.take().unwrap_or_default()), home }
    }
}

impl<T> Deref for Spare<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.as_ref().expect("only dropping takes the value")
    }
}

impl<T> DerefMut for Spare<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.value.as_mut().expect("only dropping takes the value")
    }
}

impl<T> Drop for Spare<T> {
    fn drop(&mut self) {
        self.home.set(self.value.take());
    }
}
