//! Maps over items on every core and keeps their order. Without the `parallel` feature it is a plain loop.

#[cfg(feature = "parallel")]
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    use rayon::prelude::*;
    // Threads start only once there is work for them, so one skill pays for none.
    static POOL: std::sync::LazyLock<Option<rayon::ThreadPool>> = std::sync::LazyLock::new(|| {
        rayon::ThreadPoolBuilder::new()
            .stack_size(crate::base::limits::STACK_BYTES)
            .build()
            .ok()
    });
    match Some(&POOL)
        .filter(|_| items.len() > 1)
        .and_then(|pool| pool.as_ref())
    {
        Some(pool) => pool.install(|| items.into_par_iter().with_max_len(8).map(work).collect()),
        None => items.into_iter().map(work).collect(),
    }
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
