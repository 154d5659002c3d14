//! Maps over items on every core and keeps their order. Without the `parallel` feature it is a plain loop.

/// Threads start only once there is work for them, so a run on one skill starts none.
#[cfg(feature = "parallel")]
static POOL: std::sync::LazyLock<Option<rayon::ThreadPool>> = std::sync::LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new()
        .stack_size(super::limits::STACK_BYTES)
        .build()
        .ok()
});

/// Starts work that only fills a cache. Nothing waits for it, and it may never be done.
#[cfg(feature = "parallel")]
pub fn prefetch(work: impl FnOnce() + Send + 'static) {
    if let Some(pool) = POOL.as_ref() {
        // Whoever needs the result does the work again, and meets the panic there.
        pool.spawn(|| drop(std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))));
    }
}

#[cfg(feature = "parallel")]
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    use rayon::prelude::*;

    if items.len() > 1
        && let Some(pool) = POOL.as_ref()
    {
        // Short batches keep one large skill from holding up many small ones.
        return pool.install(|| items.into_par_iter().with_max_len(8).map(work).collect());
    }
    items.into_iter().map(work).collect()
}

#[cfg(not(feature = "parallel"))]
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    items.into_iter().map(work).collect()
}

/// Like `map`, but stays on this thread unless the items hold enough bytes to be worth others.
pub fn map_if_large<T: Send, R: Send>(
    items: Vec<T>,
    bytes: impl Fn(&T) -> u64,
    work: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    const WORTH_THREADS: u64 = 512 * 1024;
    if items.iter().map(bytes).sum::<u64>() > WORTH_THREADS {
        map(items, work)
    } else {
        items.into_iter().map(work).collect()
    }
}
